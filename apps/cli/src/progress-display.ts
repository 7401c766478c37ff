import type { RunSnapshot } from '@headrace/core';
import { progressLine } from './progress-text.ts';

/** Progress on stderr, which leaves stdout to the result. */
export interface ProgressDisplay {
  intervalMs: number;
  show(snapshot: RunSnapshot): void;
  /** Makes room for other output. The next `show` draws below it. */
  clear(): void;
}

const FIRST_LINE_MS = 2000;
const MOST_MS_BETWEEN_LINES = 30_000;

/** Lines come further apart as the run goes on, so that a long load leaves a short log. */
function plainLines(): ProgressDisplay {
  let gap = FIRST_LINE_MS;
  let due = performance.now() + gap;
  return {
    intervalMs: 1000,
    show(snapshot) {
      if (performance.now() < due) return;
      gap = Math.min(gap * 2, MOST_MS_BETWEEN_LINES);
      due = performance.now() + gap;
      console.error(progressLine(snapshot));
    },
    clear() {},
  };
}

async function bars(terminal: NodeJS.WriteStream): Promise<ProgressDisplay> {
  const { progressFrame } = await import('./progress-frame.ts');
  let height = 0;
  // One write that overwrites the last frame and erases only what is left of it, so nothing flickers.
  const draw = (lines: string[]): void => {
    if (height + lines.length === 0) return;
    terminal.write(
      `${height > 0 ? `\x1b[${height}A` : ''}\r${lines.map((line) => `${line}\x1b[K\n`).join('')}\x1b[J`,
    );
    height = lines.length;
  };
  return {
    intervalMs: 200,
    show: (snapshot) =>
      draw(
        progressFrame(snapshot, { columns: terminal.columns || 80, rows: terminal.rows || 24 }, Date.now()),
      ),
    clear: () => draw([]),
  };
}

export async function openProgressDisplay(): Promise<ProgressDisplay> {
  return process.stderr.isTTY && process.env.TERM !== 'dumb' ? bars(process.stderr) : plainLines();
}
