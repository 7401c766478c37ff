import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { progressFrame } from '../src/progress-frame.ts';

function dataset(name, work, more = {}) {
  return {
    name,
    kind: 'table',
    work,
    rows: 250,
    estimatedRows: 1000,
    chunks: { total: 4, completed: 1 },
    partitions: [],
    ...more,
  };
}

function snapshot(datasets, threadCount) {
  const current = { dataset: datasets[0].name, chunk: 'id from 1 to 9', rows: 5 };
  const threads = Array.from({ length: threadCount }, (_, index) => ({
    thread: index + 1,
    current: index === 0 ? current : undefined,
  }));
  return {
    phase: 'loading',
    startedAt: 0,
    rows: 500,
    bytes: 2e6,
    estimatedRows: 2000,
    rowsPerSecond: 100,
    bytesPerSecond: 1e6,
    etaSeconds: 15,
    datasets,
    threads,
  };
}

test('a frame shows the run, its tables, partitions, queries and threads', () => {
  const partitions = [{ name: 'orders_1', status: 'completed', rows: 250, estimatedRows: 300 }];
  const datasets = [
    dataset('orders', 'in-progress', { partitions }),
    dataset('TOTALS', 'pending', { kind: 'query', rows: 0, estimatedRows: null }),
  ];
  const lines = progressFrame(snapshot(datasets, 2), { columns: 80, rows: 24 }, 5000);
  expect(lines.map((line) => line.replace(/(?<=\S) +/g, ' '))).toEqual([
    'Loading, 5.0 s ███░░░░░░░░░░░░ 25% 0 of 2 datasets done',
    '500 rows, 2.0 MB, 100 rows/s, 1.0 MB/s, ETA 15 s',
    '',
    'orders ███░░░░░░░░░░░░ 25% 250 rows 1/4 chunks',
    '  orders_1 ███████████████ 100% 250 rows done',
    'TOTALS 0 rows waiting',
    '',
    'thread 1 5 rows orders, id from 1 to 9',
    'thread 2 idle',
  ]);
});

test.each([
  [200, 60],
  [80, 24],
  [40, 12],
  [5, 2],
])('thousands of tables with awkward names fit %i columns and %i rows', (columns, rows) => {
  const datasets = Array.from({ length: 5000 }, (_, index) =>
    index === 4000
      ? dataset('busy', 'in-progress')
      : dataset(`${'注文'.repeat(index % 30)}\x1b[2J\n${index}`, 'completed'),
  );
  const lines = progressFrame(snapshot(datasets, 64), { columns, rows }, 0);
  expect(lines.length).toBeLessThan(rows);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(columns);
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
  expect(lines.some((line) => line.startsWith('busy'))).toBe(rows > 2);
});
