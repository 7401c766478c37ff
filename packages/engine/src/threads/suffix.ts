import { type ChunkSink, ROW_END } from '@headrace/core';

/** Adds text to the end of every row. A bare line feed always ends a row, so batches need not. */
export function withSuffix(sink: ChunkSink, suffix: string): ChunkSink {
  if (suffix === '') return sink;
  const ending = Buffer.from(`${suffix}\n`);
  return {
    end: sink.end,
    write(bytes) {
      const pieces: Uint8Array[] = [];
      let start = 0;
      for (let end = bytes.indexOf(ROW_END); end >= 0; end = bytes.indexOf(ROW_END, start)) {
        pieces.push(bytes.subarray(start, end), ending);
        start = end + 1;
      }
      pieces.push(bytes.subarray(start));
      return sink.write(Buffer.concat(pieces));
    },
  };
}
