import {
  type Problem,
  type SessionTag,
  type SourceSession,
  type TargetSession,
  toProblem,
} from '@headrace/core';
import type { Flow, Reader, Writer } from './nodes.ts';

/** The planning connections of one pass. The sources' snapshots last until `close`. */
export class Sessions {
  readonly #sources = new Map<Reader, SourceSession>();
  readonly #targets = new Map<Writer, TargetSession>();

  /** Tries every node, so that all connection problems are reported together. */
  async open(flow: Flow, tag: SessionTag, signal: AbortSignal): Promise<Problem[]> {
    const attempt = (id: string, opening: Promise<unknown>): Promise<Problem[]> =>
      opening.then(
        () => [],
        (thrown) => [toProblem(thrown, { node: id })],
      );
    const problems = await Promise.all([
      ...flow.readers.map((reader) =>
        attempt(
          reader.node.id,
          reader.adapter
            .open(reader.node.settings, tag, signal)
            .then((session) => this.#sources.set(reader, session)),
        ),
      ),
      ...flow.writers.map((writer) =>
        attempt(
          writer.node.id,
          writer.adapter
            .open(writer.node.settings, tag, signal)
            .then((session) => this.#targets.set(writer, session)),
        ),
      ),
    ]);
    return problems.flat();
  }

  source(reader: Reader): SourceSession {
    return this.#sources.get(reader) ?? unopened(reader);
  }

  target(writer: Writer): TargetSession {
    return this.#targets.get(writer) ?? unopened(writer);
  }

  /** Closes what the threads do not depend on. */
  async planned(): Promise<void> {
    await Promise.all([...this.#sources.values()].map((session) => session.planned()));
    await Promise.all([...this.#targets.values()].map((session) => session.close()));
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#sources.values(), ...this.#targets.values()].map((session) => session.close()),
    );
  }
}

function unopened({ node }: Reader | Writer): never {
  throw new Error(`${node.name} has no session`);
}
