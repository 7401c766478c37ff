import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './programs.ts';

function digest(patterns: string[]): string {
  const hash = createHash('sha256');
  for (const path of globSync(patterns, { cwd: root }).sort()) {
    if (statSync(join(root, path)).isFile()) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex');
}

/**
 * Does `work` unless it last succeeded on the same inputs. The stamp lies among the outputs, so
 * that deleting them deletes it.
 */
export async function unlessUpToDate(
  stamp: string,
  inputs: string[],
  work: () => Promise<void>,
): Promise<void> {
  const file = join(root, stamp);
  const wanted = digest(inputs);
  if (existsSync(file) && readFileSync(file, 'utf8') === wanted) return;
  rmSync(file, { force: true });
  await work();
  writeFileSync(file, wanted);
}
