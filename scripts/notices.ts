import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './programs.ts';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  // Some packages keep their licence at the end of their README.
  const readme = readdirSync(folder).find((file) => /^readme/i.test(file));
  const quoted =
    texts.length === 0 && readme
      ? /^#+ *licen[cs]e.*/ims.exec(readFileSync(join(folder, readme), 'utf8'))
      : null;
  return [`${name} ${version} (${license})`, ...texts, ...(quoted ?? [])].join('\n\n');
}

/** Ships the licence of each library that has a file among the bundle's inputs. */
export function writeNotices(inputs: string[]): void {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => noticeOf(join(root, folder)));
  writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), `${notices.join(`\n\n${'-'.repeat(72)}\n\n`)}\n`);
}
