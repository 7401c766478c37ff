import { createDatabase, type PostgresLogin, type TestDatabase, tableChecksum } from '@headrace/testkit';
import type { Contender, Measure } from './contenders.ts';
import { CREATE_LINEITEM, fillLineitemSql } from './lineitem.ts';

export interface Course {
  server: PostgresLogin;
  source: TestDatabase;
  /** Whether the target starts with an empty table and no index, or with nothing. */
  tableExists: boolean;
  rounds: number;
  /** The port to connect through, when it is not the server's own. */
  port?: number;
}

export interface Result extends Measure {
  name: string;
  fastest: number;
  slowest: number;
}

export async function makeSource(server: PostgresLogin, rows: number): Promise<TestDatabase> {
  console.error(`Making a table of ${rows.toLocaleString('en-US')} rows.`);
  const source = await createDatabase(server);
  await source.query(`${CREATE_LINEITEM}; ${fillLineitemSql(rows)}`);
  await source.query('VACUUM (FREEZE, ANALYZE) lineitem');
  return source;
}

function median(values: (number | undefined)[]): number | undefined {
  return values.toSorted((a = 0, b = 0) => a - b)[values.length >> 1];
}

/** Contenders take turns, so that a slow minute falls on all of them. Each one's first copy is checked. */
export async function race(course: Course, contenders: Contender[]): Promise<Result[]> {
  const { server, source, rounds } = course;
  const urlOf = ({ url, port }: TestDatabase): string =>
    `${url.replace(`:${port}/`, `:${course.port ?? port}/`)}?sslmode=disable`;
  const expected = JSON.stringify(await tableChecksum(source, 'lineitem'));
  const measures = contenders.map((): Measure[] => []);
  for (let round = 1; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const target = await createDatabase(server);
      await target.query(`${course.tableExists ? CREATE_LINEITEM : ''}; CHECKPOINT`);
      const measure = await contender.run({ source, sourceUrl: urlOf(source), targetUrl: urlOf(target) });
      console.error(`  ${contender.name}: ${measure.seconds.toFixed(2)} s`);
      measures[index]?.push(measure);
      if (round === 1 && JSON.stringify(await tableChecksum(target, 'lineitem')) !== expected) {
        throw new Error(`The copy made by ${contender.name} differs from the source.`);
      }
      await target.drop();
    }
  }
  return contenders.map(({ name }, index) => {
    const all = measures[index] ?? [];
    const times = all.map(({ seconds }) => seconds);
    return {
      name,
      seconds: median(times) ?? Number.NaN,
      fastest: Math.min(...times),
      slowest: Math.max(...times),
      cpuSeconds: median(all.map(({ cpuSeconds }) => cpuSeconds)),
      peakMegabytes: median(all.map(({ peakMegabytes }) => peakMegabytes)),
    };
  });
}
