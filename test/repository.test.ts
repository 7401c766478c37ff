import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../scripts/programs.ts';
import { propertyReference, REFERENCE_FILE } from '../scripts/property-reference.ts';

test('the property reference is what `npm run docs` writes', () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(propertyReference());
});

test('the lockfile holds no download address, so it works with any registry', () => {
  expect(
    readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8').match(/tarball:.*|https?:\/\/\S+\.tgz/g),
  ).toBeNull();
});
