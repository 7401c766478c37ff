import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { codesOf, numbers, setUp } from './harness.ts';

// What a release with receipt format 1 leaves in a target. Later releases must resume it, so this never changes.
async function interruptedInFormat1(format = 1) {
  const t = await setUp(
    numbers('t', 30),
    `${numbers('t', 10, '')}
    CREATE TABLE _headrace_receipts (target_table text, load_id text, writer text, dataset text, chunk text,
      generation integer NOT NULL, state text NOT NULL, details jsonb NOT NULL, updated_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (target_table, load_id, writer, dataset, chunk))`,
  );
  const [{ id }] = await t.source.query('SELECT system_identifier AS id FROM pg_control_system()');
  const definition = JSON.stringify([`${id}/${t.source.name}`, 'r', false]);
  const fingerprinted = [
    definition,
    [
      ['id', 'bigint'],
      ['body', 'text'],
    ],
    [],
  ];
  const chunk = (id, from, to) => ({
    id,
    label: 'a range',
    estimatedRows: 10,
    handle: { origin: { table: ['public', 't'], kind: 'r' }, range: { key: ['id'], from, to } },
  });
  const details = {
    format,
    flow: 'test',
    plannedAt: 1798000000000,
    fingerprint: createHash('sha256').update(JSON.stringify(fingerprinted)).digest('hex').slice(0, 24),
    layout: '[]',
    terms: { owned: true, created: 'columns', staged: false, pendingKey: ['id'], rowsBefore: 0 },
    split: {
      method: 'key ranges on id',
      resumable: true,
      chunks: [chunk('1', null, ['11']), chunk('2', ['11'], null)],
    },
    readIn: '0a1b2c3d',
    receipts: {},
  };
  await t.target.query(
    `INSERT INTO _headrace_receipts VALUES ('t', 'load', 'writer', 'reader/public.t', '', 1, 'loading', $1),
      ('t', 'load', 'writer', 'reader/public.t', '1', 1, 'landed', '{"rows": 10, "bytes": 500, "skipped": 0}')`,
    [JSON.stringify(details)],
  );
  return t;
}

test('a load interrupted under receipt format 1 resumes', async () => {
  const t = await interruptedInFormat1();
  const run = await t.load(t.flow({ Tables: 't' }));
  expect(run.threads[0].history).toMatchObject([{ rows: 20 }, { chunk: 'primary key' }]);
  await t.expectSame('t');
});

test('receipts of a newer format are refused untouched', async () => {
  const t = await interruptedInFormat1(99);
  expect(codesOf(await t.run(t.flow({ Tables: 't' })))).toEqual(['receipts-too-new']);
  expect(await t.count('t')).toBe(10);
});
