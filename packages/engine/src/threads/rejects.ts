import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fail, type Problem } from '@headrace/core';

const FLUSH_CHARACTERS = 1 << 18;

/** The skipped rows of one chunk, as JSON Lines. A repeated attempt writes the file anew. */
export class RejectsFile {
  readonly #path: string;
  #handle: FileHandle | undefined;
  #pending = '';

  constructor(path: string) {
    this.#path = path;
  }

  async add(table: string, row: Record<string, string | null>, reason: Problem): Promise<void> {
    this.#pending += `${JSON.stringify({ table, reason: reason.message, row })}\n`;
    if (this.#pending.length >= FLUSH_CHARACTERS) await this.#flush();
  }

  /** Call before the commit: a row is never skipped without being kept. */
  async keep(): Promise<void> {
    await this.#flush();
    await this.#handle?.sync();
    await this.#handle?.close();
    this.#handle = undefined;
  }

  /** Does nothing once the file is kept, since the commit may have taken effect. */
  async discard(): Promise<void> {
    if (!this.#handle) return;
    await this.#handle.close();
    await rm(this.#path, { force: true });
  }

  async #flush(): Promise<void> {
    if (this.#pending === '') return;
    try {
      await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
      this.#handle ??= await open(this.#path, 'w', 0o600);
      await this.#handle.writeFile(this.#pending);
      this.#pending = '';
    } catch (thrown) {
      fail(
        'rejects-unwritable',
        `Skipped rows cannot be kept: ${(thrown as Error).message}.`,
        'Free some space in the home folder, then resume.',
      );
    }
  }
}
