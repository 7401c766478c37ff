import type { Batch } from '@headrace/core';

const HEADER = 5;
const COPY_DATA = 0x64;
/** The replies that precede the data, and the notices and notifications that may come at any time. */
const SKIPPED = [...Buffer.from('12HNSA')];

/**
 * Strips the protocol's framing from a COPY TO stream. Payloads are moved together inside the
 * socket's own buffer, so a row costs no allocation and a huge row is never held whole.
 */
export class CopyDataParser {
  /** The start of a header that a packet cut in two. */
  readonly #header = Buffer.alloc(HEADER);
  #headerLength = 0;
  #remaining = 0;
  #keeping = false;
  /** Set at the first message that is not part of the data: the bytes from there on. */
  rest: Buffer | undefined;

  /** The batch is a view of `bytes`. */
  parse(bytes: Buffer): Batch {
    let remaining = this.#remaining;
    let keeping = this.#keeping;
    let from = 0;
    let to = 0;
    let rows = 0;
    while (from < bytes.length) {
      if (remaining === 0 && this.#headerLength === 0) {
        const code = bytes[from] as number;
        keeping = code === COPY_DATA;
        if (!keeping && !SKIPPED.includes(code)) {
          this.rest = bytes.subarray(from);
          break;
        }
      }
      if (remaining === 0) {
        if (this.#headerLength === 0 && bytes.length - from >= HEADER) {
          remaining = bytes.readUInt32BE(from + 1) - 4;
          from += HEADER;
        } else {
          const copied = bytes.copy(this.#header, this.#headerLength, from);
          from += copied;
          this.#headerLength = (this.#headerLength + copied) % HEADER;
          if (this.#headerLength > 0) break;
          remaining = this.#header.readUInt32BE(1) - 4;
        }
      }
      const length = Math.min(remaining, bytes.length - from);
      remaining -= length;
      if (keeping) {
        bytes.copyWithin(to, from, from + length);
        to += length;
        if (remaining === 0) rows++;
      }
      from += length;
    }
    this.#remaining = remaining;
    this.#keeping = keeping;
    return { bytes: bytes.subarray(0, to), rows };
  }
}
