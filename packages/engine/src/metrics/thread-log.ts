import type { ThreadMetrics, ThreadWork, Volume } from '@headrace/core';

const HISTORY = 100;

interface Current {
  work: Pick<ThreadWork, 'dataset' | 'partition' | 'chunk' | 'startedAt'>;
  counters: Float64Array[];
}

function volumeOf({ counters }: Current): Volume {
  return {
    rows: counters.reduce((sum, [rows = 0]) => sum + rows, 0),
    bytes: counters.reduce((sum, [, bytes = 0]) => sum + bytes, 0),
  };
}

/** What each thread is doing and has done, over all passes of a run. */
export class ThreadLog {
  readonly #threads: { current?: Current; history: ThreadWork[]; completed: number }[] = [];
  readonly #moved: Volume = { rows: 0, bytes: 0 };

  resize(threads: number): void {
    while (this.#threads.length < threads) this.#threads.push({ history: [], completed: 0 });
  }

  start(thread: number, work: Omit<Current['work'], 'startedAt'>, counters: Float64Array[]): void {
    const state = this.#threads[thread - 1];
    if (state) state.current = { work: { ...work, startedAt: Date.now() }, counters };
  }

  /** `read` is the exact volume where the source confirmed one. Work that a stop abandoned leaves no entry. */
  end(thread: number, status: 'completed' | 'failed' | 'abandoned', read?: Volume): void {
    const state = this.#threads[thread - 1];
    if (!state?.current) return;
    const { rows, bytes } = read ?? volumeOf(state.current);
    if (status !== 'abandoned')
      state.history.push({ ...state.current.work, rows, bytes, status, endedAt: Date.now() });
    if (state.history.length > HISTORY) state.history.shift();
    if (status === 'completed') state.completed++;
    state.current = undefined;
    this.#moved.rows += rows;
    this.#moved.bytes += bytes;
  }

  /** All that the threads have read in this run, whether or not it was committed. */
  moved(): Volume {
    const volumes = [
      this.#moved,
      ...this.#threads.flatMap(({ current }) => (current ? volumeOf(current) : [])),
    ];
    return volumes.reduce((a, b) => ({ rows: a.rows + b.rows, bytes: a.bytes + b.bytes }), {
      rows: 0,
      bytes: 0,
    });
  }

  view(): ThreadMetrics[] {
    return this.#threads.map(({ current, history, completed }, index) => ({
      thread: index + 1,
      ...(current
        ? { current: { ...current.work, ...volumeOf(current), status: 'in-progress' as const } }
        : {}),
      history: [...history],
      completed,
    }));
  }
}
