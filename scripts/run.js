// The entry of every npm script. It is JavaScript because Node 24 may not be there yet.
import { basename } from 'node:path';
import { launch } from '../bin/launcher.js';

// `pnpm install` runs `prepare` too, and the build itself begins with `pnpm install`.
const isPnpmPreparing =
  process.env.npm_lifecycle_event === 'prepare' &&
  (process.env.HEADRACE_INSTALLING !== undefined ||
    basename(process.env.npm_execpath ?? '').includes('pnpm'));

// npm passes SIGTERM to the shell that runs the script, and some shells die without passing it on.
const parent = process.ppid;
const watch = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(watch);
  process.kill(process.pid, 'SIGTERM');
}, 250).unref();

if (!isPnpmPreparing) launch(import.meta.url, () => import('./tasks.ts'));
