import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fail } from '@headrace/core';
import { type Account, canEnter } from './account.ts';

/** What a server's directory remembers between starts. */
export interface ServerRecord {
  password: string;
  port?: number;
  /** Where the data is kept when the server's account cannot reach the directory itself. */
  elsewhere?: string;
}

const RECORD_FILE = 'server.json';
const TEMPORARY_PREFIX = 'headrace-postgres-';
/** In a temporary folder, it names the directory whose data the folder holds. */
const OWNER_FILE = 'stands-in-for';

export async function readRecord(directory: string): Promise<ServerRecord> {
  const path = join(directory, RECORD_FILE);
  if (!existsSync(path)) return { password: randomBytes(18).toString('hex') };
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch {
    return fail('postgres-failed', `${path} cannot be read.`, `Delete ${directory} to start afresh.`);
  }
}

export async function writeRecord(directory: string, record: ServerRecord): Promise<void> {
  const path = join(directory, RECORD_FILE);
  await writeFile(`${path}.new`, JSON.stringify(record), { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

/** The folder stays ours; another account may pass through it but not list or change it. */
function restrict(account: Account, folder: string): Promise<void> {
  return chmod(folder, account.uid === undefined ? 0o700 : 0o711);
}

/** TMPDIR may itself lie in root's home. */
export async function makeTemporaryFolder(account: Account): Promise<string> {
  const parent = (await canEnter(account, tmpdir())) ? tmpdir() : '/tmp';
  const folder = await mkdtemp(join(parent, TEMPORARY_PREFIX));
  await restrict(account, folder);
  return folder;
}

/** Once the temporary directory has been emptied, anyone can make a folder of the recorded name. */
async function isStillOurs(folder: string): Promise<boolean> {
  const found = await lstat(folder).catch(() => undefined);
  return found?.isDirectory() === true && found.uid === process.getuid?.();
}

/** Whoever deletes a server's directory means its data too, so that goes when the next one is made. */
async function removeOrphans(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const folder = join(parent, name);
    if (!name.startsWith(TEMPORARY_PREFIX) || !(await isStillOurs(folder))) continue;
    const owner = await readFile(join(folder, OWNER_FILE), 'utf8').catch(() => '');
    const inUse = owner === '' || existsSync(owner) || existsSync(join(folder, 'data', 'postmaster.pid'));
    if (!inUse) await rm(folder, { recursive: true, force: true });
  }
}

/** The folder for the server's files: `directory` itself wherever the account can reach it. */
export async function reachableFolder(
  account: Account,
  directory: string,
  { elsewhere }: ServerRecord,
): Promise<string> {
  await mkdir(directory, { recursive: true });
  await restrict(account, directory);
  if (elsewhere !== undefined && (await isStillOurs(elsewhere))) return elsewhere;
  if (await canEnter(account, directory)) return directory;
  const folder = await makeTemporaryFolder(account);
  await writeFile(join(folder, OWNER_FILE), directory);
  await removeOrphans(dirname(folder));
  return folder;
}
