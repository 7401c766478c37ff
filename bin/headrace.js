#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { launch } from './launcher.js';

const main = new URL('../dist/main.js', import.meta.url);

if (existsSync(main)) {
  launch(import.meta.url, () => import(main.href));
} else {
  console.error('Headrace is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
