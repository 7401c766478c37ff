import type { Place } from '@headrace/core';

export type TextPosition = NonNullable<Place['text']>;

/** TQL text with `\n` as its only line break, so that a flow means the same whatever saved it. */
export class SourceText {
  readonly text: string;
  readonly #lineStarts = [0];

  constructor(written: string) {
    this.text = written
      .replace(/^\uFEFF/, '')
      .replace(/\r+\n|\r+/g, (run) => (run.endsWith('\n') ? '\n' : '\n'.repeat(run.length)));
    for (let end = this.text.indexOf('\n'); end >= 0; end = this.text.indexOf('\n', end + 1)) {
      this.#lineStarts.push(end + 1);
    }
  }

  position(offset: number): TextPosition {
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.#lineStarts[low] ?? 0) + 1 };
  }

  onSameLine(first: number, second: number): boolean {
    return this.position(first).line === this.position(second).line;
  }

  place(offset: number): Place {
    return { text: this.position(offset) };
  }
}
