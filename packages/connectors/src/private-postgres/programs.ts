import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { fail } from '@headrace/core';

export const execute = promisify(execFile);

export interface PostgresPrograms {
  /** The folder that holds `postgres`, `initdb` and `pg_ctl`. */
  bin: string;
}

const NEEDED = ['postgres', 'initdb', 'pg_ctl'];
const SUFFIX = process.platform === 'win32' ? '.exe' : '';

/** Folders that hold one installation per version: Debian, RHEL, Homebrew and Postgres.app. */
const INSTALLATIONS: readonly [parent: string, name: RegExp][] = [
  ['/usr/lib/postgresql', /^\d/],
  ['/usr', /^pgsql-\d/],
  ['/opt/homebrew/opt', /^postgresql(@|$)/],
  ['/usr/local/opt', /^postgresql(@|$)/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d/],
];

/** Follows a link to `initdb`, since the other programs are often not linked beside it. */
async function installationAt(folder: string): Promise<PostgresPrograms | undefined> {
  const initdb = await realpath(join(folder, `initdb${SUFFIX}`)).catch(() => undefined);
  const bin = (initdb === undefined ? [] : [dirname(initdb), folder]).find((each) =>
    NEEDED.every((program) => existsSync(join(each, program + SUFFIX))),
  );
  return bin === undefined ? undefined : { bin };
}

async function* likelyFolders(): AsyncGenerator<string> {
  yield* (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  const configured = await execute('pg_config', ['--bindir']).catch(() => undefined);
  if (configured) yield configured.stdout.trim();
  for (const [parent, pattern] of INSTALLATIONS) {
    const names = await readdir(parent).catch(() => []);
    yield* names
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin'));
  }
}

/** Finds PostgreSQL's server programs. Throws a ProblemError, `no-postgres-programs`, without them. */
export async function findPostgresPrograms(): Promise<PostgresPrograms> {
  const chosen = process.env.HEADRACE_POSTGRES_BIN;
  if (chosen) {
    return (
      (await installationAt(chosen)) ??
      fail(
        'no-postgres-programs',
        `HEADRACE_POSTGRES_BIN names ${chosen}, which lacks one of ${NEEDED.join(', ')}.`,
        "Set it to the bin folder of a PostgreSQL server's installation, or unset it.",
      )
    );
  }
  for await (const folder of likelyFolders()) {
    const programs = await installationAt(folder);
    if (programs) return programs;
  }
  return fail(
    'no-postgres-programs',
    "PostgreSQL's server programs are not on this machine.",
    'Install them (apt install postgresql, dnf install postgresql-server or brew install postgresql), or set HEADRACE_POSTGRES_BIN to the folder that holds initdb.',
  );
}
