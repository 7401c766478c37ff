import { LIMITS } from '@headrace/core';
import { expect, test } from 'vitest';
import { decodeTql } from '../src/index.ts';

const TEXT = '-- Größe in €';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', utf16(TEXT)],
  ['UTF-16LE with a mark', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16BE', utf16(TEXT).swap16()],
  ['UTF-16BE with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
  ['Windows-1252', Buffer.from(TEXT.replace('€', '\x80'), 'latin1')],
])('%s', (_, bytes) => {
  expect(decodeTql(bytes)).toBe(TEXT);
});

test.each([
  ['an archive', Buffer.from('PK\x03\x04\0\0'), 'not text'],
  ['UTF-16 cut short', utf16(`\uFEFF${TEXT}`).subarray(0, -1), 'not text'],
  ['a file past the limit', Buffer.alloc(LIMITS.flowBytes + 1, 32), 'over 8 MB'],
])('%s is refused', (_, bytes, message) => {
  expect(() => decodeTql(bytes)).toThrow(message);
});
