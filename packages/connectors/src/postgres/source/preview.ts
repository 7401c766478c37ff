import { LIMITS, type Preview } from '@headrace/core';
import type { Connection } from '../connection.ts';
import { amended, serverError } from '../errors.ts';
import { quoteName } from '../sql.ts';
import { declareQuery, oneStatement, queryAsTable } from './user-query.ts';

const LONGEST_CELL = 10_000;

/** The first rows of a query. The server cuts long values, so that a huge one never reaches us. */
export async function preview(connection: Connection, text: string): Promise<Preview> {
  const sql = oneStatement(text);
  const started = performance.now();
  const timeLeft = (): string =>
    `SET LOCAL statement_timeout = ${Math.max(1, Math.round(LIMITS.previewSeconds * 1000 - (performance.now() - started)))}`;
  // A query can lift the server's limit from inside; this one it cannot reach.
  const deadline = setTimeout(() => connection.destroy(), (LIMITS.previewSeconds + 1) * 1000);
  try {
    await connection.run(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${timeLeft()}`);
    const columns = await declareQuery(connection, sql);
    const names = columns.map((_, index) => `c${index}`);
    const longest = Math.min(LONGEST_CELL, Math.floor(LIMITS.previewBytes / 4 / Math.max(columns.length, 1)));
    // format() prints a value as COPY does, where a cast would not; num_nulls() is not fooled by a row of NULLs.
    const cells = names
      .map(quoteName)
      .map((name) => `CASE WHEN num_nulls(${name}) = 0 THEN left(format('%s', ${name}), ${longest + 1}) END`);
    await connection.runOne(
      `DECLARE preview NO SCROLL CURSOR FOR SELECT ${cells.join(', ')} FROM ${queryAsTable(sql, names)}`,
    );

    const rows: Preview['rows'] = [];
    let truncated: Preview['truncated'] = null;
    let bytes = 0;
    const perFetch = Math.max(1, Math.floor(LIMITS.previewBytes / (longest * Math.max(columns.length, 1))));
    for (let more = true; more; ) {
      const wanted = Math.min(perFetch, LIMITS.previewRows + 1 - rows.length);
      await connection.run(timeLeft());
      const fetched = (await connection.runOne(`FETCH ${wanted} FROM preview`)).rows;
      more = fetched.length === wanted;
      for (const row of fetched) {
        bytes += row.reduce((sum, cell) => sum + Buffer.byteLength(cell ?? ''), 0);
        if (rows.length === LIMITS.previewRows || (bytes > LIMITS.previewBytes && rows.length > 0)) {
          truncated ??= rows.length === LIMITS.previewRows ? 'rows' : 'bytes';
          more = false;
          break;
        }
        const cut = row.map((cell) =>
          cell && [...cell].length > longest ? `${[...cell].slice(0, longest).join('')}…` : cell,
        );
        if (cut.some((cell, index) => cell !== row[index])) truncated = 'bytes';
        rows.push(cut);
      }
    }
    const described = columns.map(({ name, type }) => ({ name, type: type.name }));
    return { columns: described, rows, truncated, elapsedMs: Math.round(performance.now() - started) };
  } catch (thrown) {
    const late = performance.now() - started >= LIMITS.previewSeconds * 1000 - 50;
    if (!late)
      throw serverError(thrown)?.code?.match(/^(22|P0)/)
        ? amended(thrown, () => ({ code: 'bad-sql', remedy: 'Correct the query.' }))
        : thrown;
    throw amended(thrown, () => ({
      code: 'preview-timeout',
      next: 'user',
      message: `The preview took more than ${LIMITS.previewSeconds} seconds.`,
      remedy: 'Narrow the query for the preview. A run has no such limit.',
    }));
  } finally {
    clearTimeout(deadline);
  }
}
