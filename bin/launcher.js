// This runs on whatever Node the machine has, so it is plain JavaScript with no dependencies.
import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { cachedTool } from './tool-cache.js';

const NODE_MAJOR = 24;
const NODE_VERSION = '24.21.0';

/** Tells the real process that its descriptor 3 is a pipe from the launcher. */
const TETHERED = 'HEADRACE_TETHERED';
const isWindows = process.platform === 'win32';

function fetchNode() {
  const { platform, arch } = process;
  const prefix = platform === 'darwin' && arch === 'arm64' ? 'node-bin' : 'node';
  return cachedTool({
    name: `${prefix}-${isWindows ? 'win' : platform}-${arch}`,
    version: NODE_VERSION,
    file: isWindows ? 'bin/node.exe' : 'bin/node',
    announcement: `Headrace needs Node ${NODE_MAJOR}, and this is Node ${process.versions.node}. Getting Node ${NODE_VERSION}, once.`,
  });
}

/** @param {unknown} cause */
function giveUp(cause) {
  console.error(
    `Headrace could not start Node ${NODE_MAJOR}: ${cause instanceof Error ? cause.message : cause}`,
  );
  console.error(`Install Node ${NODE_MAJOR} or later yourself, and run the command again.`);
  process.exit(1);
}

/** @param {number} pid */
function forwardSignals(pid) {
  // On Windows the console itself gives Ctrl-C to both processes.
  if (isWindows) return void process.on('SIGINT', () => {});
  /** @type {(target: number, signal: string) => void} */
  const send = (target, signal) => {
    try {
      process.kill(target, signal);
    } catch {
      // It has just ended, and its exit is on its way here.
    }
  };
  // What a terminal sends goes to the whole group, as it would without a launcher.
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGHUP', 'SIGWINCH', 'SIGCONT'])
    process.on(signal, () => send(-pid, signal));
  process.on('SIGTERM', () => send(pid, 'SIGTERM'));
  process.on('SIGTSTP', () => {
    send(-pid, 'SIGSTOP');
    send(process.pid, 'SIGSTOP');
  });
}

/**
 * The real process gets a process group of its own. Otherwise a Ctrl-C would reach it twice, from the
 * terminal and from here, and the second one means "stop at once".
 *
 * @param {string} script
 */
function relaunch(script) {
  const child = spawn(fetchNode(), [script, ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
    detached: !isWindows,
    env: { ...process.env, [TETHERED]: '1' },
  });
  child.on('error', giveUp);
  if (child.pid !== undefined) forwardSignals(child.pid);
  child.on('exit', (status, signal) => {
    if (signal === null) process.exit(status ?? 1);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + constants.signals[signal]);
  });
}

/** The pipe closes only when the launcher is killed outright, and then this process is meant to die too. */
function dieWithLauncher() {
  delete process.env[TETHERED];
  const die = () => process.kill(process.pid, 'SIGKILL');
  new Socket({ fd: 3, readable: true, writable: false }).on('close', die).on('error', die).resume().unref();
}

/**
 * Calls `main` under Node 24 or later. On an older Node, it runs the calling script again under a cached
 * Node 24, and passes signals and the exit status through.
 *
 * @param {string} scriptUrl
 * @param {() => Promise<unknown>} main
 */
export function launch(scriptUrl, main) {
  if (process.env[TETHERED]) dieWithLauncher();
  else if (Number.parseInt(process.versions.node, 10) < NODE_MAJOR) {
    try {
      relaunch(fileURLToPath(scriptUrl));
    } catch (thrown) {
      giveUp(thrown);
    }
    return;
  }
  void main();
}
