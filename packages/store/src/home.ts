import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';

/** A folder that already holds files keeps its mode, since it may be one that others share. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  if (readdirSync(path).length === 0) chmodSync(path, 0o700);
}

/**
 * SQLite would make the file readable by all. An existing one is not opened, because closing any
 * descriptor of a file drops this process's POSIX locks on it.
 */
export function makePrivateFile(path: string): void {
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== 'EEXIST') throw thrown;
  }
}

/** A file name for any flow key: a readable part, and a hash that keeps keys apart. */
export function fileNameFor(flowKey: string): string {
  const readable = flowKey.match(/[a-z\d]+/gi)?.join('-') ?? 'flow';
  return `${readable.slice(0, 40)}-${createHash('sha256').update(flowKey).digest('hex').slice(0, 16)}`;
}
