import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionTag, TargetSession } from '@headrace/core';
import { describeServer } from '../catalog-facts.ts';
import { type Connection, sessionLabel } from '../connection.ts';
import { TEXT_TYPE } from '../types.ts';
import { checkDesign } from './create-table.ts';
import { locate } from './locate.ts';
import type { PlannedTypes } from './needed-types.ts';
import { ensureHome, prepare } from './prepare.ts';
import { ownRowsOf } from './shapes.ts';
import { destinationOf } from './table-names.ts';

const EVICTION_POLL_MS = 25;
const EVICTION_POLLS = 400;

/** Ends this user's other sessions whose application name meets `condition`, and waits until they are gone. */
export async function endSessions(
  connection: Connection,
  condition: string,
  values: unknown[],
): Promise<void> {
  for (let poll = 0; poll < EVICTION_POLLS; poll++) {
    const ended = await connection.run(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE pid <> pg_backend_pid() AND usename = current_user AND datname = current_database() AND ${condition}`,
      values,
    );
    if (ended.length === 0) return;
    await sleep(EVICTION_POLL_MS);
  }
}

/** Takes over the connection. */
export async function openTarget(connection: Connection, tag: SessionTag): Promise<TargetSession> {
  const server = await describeServer(connection);
  const planned: PlannedTypes = new Map();
  const homes = new Set<string | undefined>();
  return {
    textType: TEXT_TYPE,
    evict: (loads) =>
      endSessions(connection, 'application_name ^@ ANY($1) AND NOT application_name ^@ $2', [
        loads.map((load) => sessionLabel({ load, pass: '' })),
        sessionLabel(tag),
      ]),
    locate: (requests) => locate(connection, server, requests),
    async countRows(table, staged) {
      const { ownRows } = await ownRowsOf(connection, destinationOf({ table, staged }));
      const [row] = await connection.run(`SELECT count(*) FROM ${ownRows}`);
      return Number(row?.count);
    },
    checkDesign: (table, design) => checkDesign(connection, table, design, planned),
    async prepare(preparations) {
      try {
        for (const { table, records } of preparations) {
          if (!homes.has(table[0])) await ensureHome(connection, table, records !== null);
          if (records) homes.add(table[0]);
        }
        await prepare(connection, preparations);
      } catch (thrown) {
        if (connection.usable) await connection.run('ROLLBACK');
        throw thrown;
      }
    },
    close: () => connection.close(),
  };
}
