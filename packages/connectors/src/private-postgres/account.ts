import { chown, rm, writeFile } from 'node:fs/promises';
import { fail } from '@headrace/core';
import { execute } from './programs.ts';

/** Who runs the server, as options for `spawn`. Empty means the current user. */
export type Account = { uid: number; gid: number } | { uid?: undefined; gid?: undefined };

/** PostgreSQL refuses to run as root. */
export async function serverAccount(): Promise<Account> {
  if (process.getuid?.() !== 0) return {};
  for (const name of ['postgres', 'nobody']) {
    const ids = await Promise.all(['-u', '-g'].map((flag) => execute('id', [flag, name]))).catch(() => []);
    const [uid, gid] = ids.map(({ stdout }) => Number(stdout));
    if (uid && gid !== undefined) return { uid, gid };
  }
  return fail(
    'no-postgres-account',
    'PostgreSQL does not run as root, and this machine has no user named postgres or nobody.',
    'Run Headrace as an ordinary user.',
  );
}

/** Asks as the account itself, so that groups, ACLs and links all count. */
export function canEnter(account: Account, path: string): Promise<boolean> {
  if (account.uid === undefined) return Promise.resolve(true);
  return execute('/bin/sh', ['-c', 'test -x "$1"', 'sh', path], { ...account, cwd: '/' }).then(
    () => true,
    () => false,
  );
}

export async function handOver(account: Account, path: string): Promise<void> {
  if (account.uid !== undefined) await chown(path, account.uid, account.gid);
}

/** Writes a file that only the account can read, never through a link that was left in its place. */
export async function writeFileFor(account: Account, path: string, text: string): Promise<void> {
  await rm(path, { force: true });
  await writeFile(path, text, { mode: 0o600, flag: 'wx' });
  await handOver(account, path);
}
