import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { fail } from '@headrace/core';

/** `owner` is authenticated with the text, so a sealed value opens only in the row that it was made for. */
export interface Cipher {
  seal(text: string, owner: string): Buffer;
  open(sealed: Buffer, owner: string): string;
}

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The file appears whole, and the first of several processes wins. */
function createKey(path: string): void {
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (thrown) {
    if (!existsSync(path)) throw thrown;
  } finally {
    rmSync(draft);
  }
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(path), 'r');
  fsyncSync(folder);
  closeSync(folder);
}

function readKey(path: string): Buffer {
  if (!existsSync(path)) {
    fail(
      'secret-key-missing',
      `The saved password cannot be read, because its key ${path} is missing.`,
      'Put the key file back, or enter the password again.',
    );
  }
  const hex = readFileSync(path, 'utf8').trim();
  if (!/^[\da-f]{64}$/i.test(hex)) {
    fail(
      'secret-key-damaged',
      `${path} is not a key of 64 hexadecimal digits.`,
      'Put the right key file back, or delete it and enter the passwords again.',
    );
  }
  return Buffer.from(hex, 'hex');
}

/** Reads the key at each use, so that putting the file back needs no restart. */
export function cipherWithKeyAt(path: string): Cipher {
  return {
    seal(text, owner) {
      if (!existsSync(path)) createKey(path);
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, readKey(path), nonce).setAAD(Buffer.from(owner));
      return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    },
    open(sealed, owner) {
      const key = readKey(path);
      try {
        const nonce = sealed.subarray(0, NONCE_BYTES);
        const decipher = createDecipheriv(ALGORITHM, key, nonce, { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(owner)).setAuthTag(sealed.subarray(-TAG_BYTES));
        const text = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
        return Buffer.concat([text, decipher.final()]).toString();
      } catch {
        return fail(
          'secret-key-wrong',
          `The saved password cannot be read with the key in ${path}.`,
          'Put back the key file that it was saved with, or enter the password again.',
        );
      }
    },
  };
}
