import { type SpawnOptions, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..');

/** A failure whose message says all that the user needs. */
export class TaskError extends Error {}

/** For steps before the task proper. It leaves stdout to the task, so that `npm pack` prints only a file name. */
export const TO_STDERR: SpawnOptions = { stdio: ['ignore', 2, 2] };

/** Runs a program in the checkout and gives its exit status. A program that a signal ends takes the task with it. */
export function runProgram(program: string, args: string[], options: SpawnOptions = {}): Promise<number> {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit', ...options });
  let interrupted = false;
  // Ctrl-C reaches the program by itself; waiting for it lets it clean up.
  const interrupt = (signal: NodeJS.Signals): void => {
    interrupted = true;
    if (signal === 'SIGTERM') child.kill(signal);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return new Promise<number>((resolve, reject) => {
    child.on('error', (cause) => reject(new TaskError(`${program} could not be started: ${cause.message}`)));
    child.on('exit', (status) => (interrupted ? process.exit(130) : resolve(status ?? 1)));
  }).finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt));
}

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
