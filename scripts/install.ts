import type { SpawnOptions } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cachedTool } from '../bin/tool-cache.js';
import { root, runProgram, TaskError, TO_STDERR } from './programs.ts';
import { unlessUpToDate } from './stamp.ts';

const PNPM_VERSION = '12.30.1';

export const MANIFESTS = [
  'package.json',
  'pnpm-*.yaml',
  '{apps,packages}/*/package.json',
  '{bench,e2e}/package.json',
];

function fetchPnpm(): string {
  try {
    const announcement = `Getting pnpm ${PNPM_VERSION}, once.`;
    return cachedTool({ name: 'pnpm', version: PNPM_VERSION, file: 'bin/pnpm.mjs', announcement });
  } catch (thrown) {
    const cause = thrown instanceof Error ? thrown.message : String(thrown);
    throw new TaskError(`${cause} Check that npm can reach its registry, and run the command again.`);
  }
}

export function pnpm(args: string[], options?: SpawnOptions): Promise<number> {
  return runProgram(process.execPath, [fetchPnpm(), ...args], options);
}

export async function install(): Promise<void> {
  // For a git dependency, npm fills node_modules before it runs `prepare`, and leaves the workspace out.
  const modules = join(root, 'node_modules');
  if (existsSync(join(modules, '.package-lock.json'))) rmSync(modules, { recursive: true });

  await unlessUpToDate('node_modules/.stamp', MANIFESTS, async () => {
    console.error('Installing dependencies.');
    // The build needs the development tools, whatever NODE_ENV says.
    const env = { ...process.env, NODE_ENV: 'development', HEADRACE_INSTALLING: '1' };
    const args = ['install', '--frozen-lockfile', '--yes', '--reporter=append-only', '--loglevel=warn'];
    if ((await pnpm(args, { ...TO_STDERR, env })) !== 0) {
      throw new TaskError('The dependencies could not be installed; pnpm gives the cause above.');
    }
  });
}
