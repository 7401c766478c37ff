#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';
import { launch } from './launcher.js';
import { cacheFolder } from './tool-cache.js';

const main = new URL('../dist/main.js', import.meta.url);

if (existsSync(main)) {
  launch(import.meta.url, () => {
    // Saves about a quarter of the start-up time. A folder that cannot be written only turns it off.
    module.enableCompileCache(join(cacheFolder(), 'compiled'));
    return import(main.href);
  });
} else {
  console.error('Headrace is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
