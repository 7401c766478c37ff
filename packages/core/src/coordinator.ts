import { error, type Problem } from './problem.ts';
import { type RetryPolicy, retryDelay } from './values/retry-policy.ts';

/** Codes of failures that every feed through the same node would meet as well. */
export const CONNECTION_LOST = 'connection-lost';
export const UNREACHABLE = 'unreachable';

export interface Unit<Work> {
  work: Work;
  feeds: string[];
}

/** Units that may run side by side. Stages are offered to threads in the order given. */
export interface Stage<Work> {
  id: string;
  units: Unit<Work>[];
  /** Stages that must have ended first. */
  after: string[];
  /** Feeds whose failure makes this stage pointless, each with its name for the message. */
  needs: { feed: string; name: string }[];
  /** The nodes whose thread limits it counts against. */
  nodes: string[];
}

export interface Schedule<Work> {
  threads: number;
  /** By node id. A node that is not listed has no limit. */
  limits: Record<string, number>;
  /** The ids of the nodes that each feed passes through. */
  routes: Record<string, string[]>;
  /** Feeds that failed before any stage began. */
  failed: string[];
  stages: Stage<Work>[];
}

/** All that the coordinator does to the world. It has no clock or randomness of its own. */
export interface Steps<Work> {
  /** Never rejects. Resolves with the feeds that failed. */
  run(work: Work, feeds: string[], thread: number, attempt: number): Promise<Map<string, Problem>>;
  policy(problem: Problem): RetryPolicy;
  /** Ends early once `stopped` is true. */
  sleep(ms: number): Promise<void>;
  now(): number;
  stopped(): boolean;
  retrying(problem: Problem): void;
  failed(feed: string, problem: Problem): void;
}

/** The one place where failures are retried. Resolves with the failure that is left, if any. */
export async function retry<Failure extends { problem: Problem }>(
  steps: Pick<Steps<unknown>, 'policy' | 'sleep' | 'now' | 'stopped' | 'retrying'>,
  attempt: (number: number) => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  let firstFailedAt: number | undefined;
  for (let number = 1; ; number++) {
    const failure = await attempt(number);
    if (!failure || steps.stopped()) return failure;
    firstFailedAt ??= steps.now();
    const delay = retryDelay(steps.policy(failure.problem), number, steps.now() - firstFailedAt);
    if (delay === undefined) return failure;
    steps.retrying(failure.problem);
    await steps.sleep(delay);
    if (steps.stopped()) return failure;
  }
}

interface Open<Work> {
  stage: Stage<Work>;
  next: number;
  running: number;
}

/**
 * Gives each free thread the next unit. A feed that fails is left out of later units, and the rest
 * go on. Resolves when no thread is busy, with the problem that calls for a new plan if one did.
 */
export async function coordinate<Work>(
  schedule: Schedule<Work>,
  steps: Steps<Work>,
): Promise<Problem | undefined> {
  const open = new Map(schedule.stages.map((stage) => [stage.id, { stage, next: 0, running: 0 }]));
  const busy = new Map<number, Promise<void>>();
  const inUse = new Map<string, number>();
  const failed = new Set(schedule.failed);
  const unreachable = new Map<string, Problem>();
  let replan: Problem | undefined;

  function fail(feed: string, problem: Problem): void {
    if (failed.has(feed)) return;
    failed.add(feed);
    steps.failed(feed, problem);
  }

  function liveFeeds(stage: Stage<Work>, unit: Unit<Work>): string[] {
    const missing = stage.needs.find((need) => failed.has(need.feed));
    for (const feed of unit.feeds) {
      const outage = schedule.routes[feed]?.map((node) => unreachable.get(node)).find(Boolean);
      if (outage) fail(feed, outage);
      else if (missing) {
        fail(
          feed,
          error(
            'blocked',
            `It cannot finish without ${missing.name}, which failed.`,
            'Mend that, then resume.',
          ),
        );
      }
    }
    return unit.feeds.filter((feed) => !failed.has(feed));
  }

  async function work(unit: Unit<Work>, thread: number): Promise<void> {
    let pending = unit.feeds;
    const left = await retry({ ...steps, stopped: () => steps.stopped() || !!replan }, async (attempt) => {
      const feeds = pending.filter((feed) => !failed.has(feed));
      const failures = [...(feeds.length > 0 ? await steps.run(unit.work, feeds, thread, attempt) : [])];
      if (steps.stopped()) return undefined;
      for (const [feed, problem] of failures) {
        if (problem.next === 'replan') replan ??= problem;
        else if (problem.next !== 'retry') fail(feed, problem);
      }
      const again = failures.filter(([, problem]) => problem.next === 'retry');
      pending = again.map(([feed]) => feed);
      return again[0] && { problem: again[0][1], again };
    });
    if (steps.stopped() || replan) return;
    for (const [feed, problem] of left?.again ?? []) {
      const outage = problem.code === UNREACHABLE || problem.code === CONNECTION_LOST;
      if (outage && problem.at.node) unreachable.set(problem.at.node, problem);
      fail(feed, problem);
    }
  }

  function start(entry: Open<Work>, unit: Unit<Work>): void {
    let thread = 1;
    while (busy.has(thread)) thread++;
    const count = (change: number): void => {
      entry.running += change;
      for (const node of entry.stage.nodes) inUse.set(node, (inUse.get(node) ?? 0) + change);
    };
    count(1);
    const ended = work(unit, thread).then(() => {
      count(-1);
      busy.delete(thread);
    });
    busy.set(thread, ended);
  }

  /** Returns true when a stage ended, which may have made an earlier one ready. */
  function offer(): boolean {
    const hasRoom = (node: string): boolean =>
      (inUse.get(node) ?? 0) < (schedule.limits[node] ?? schedule.threads);
    for (const entry of open.values()) {
      const { stage } = entry;
      if (stage.after.some((id) => open.has(id))) continue;
      while (busy.size < schedule.threads && stage.nodes.every(hasRoom)) {
        const unit = stage.units[entry.next];
        if (!unit) break;
        entry.next++;
        const feeds = liveFeeds(stage, unit);
        if (feeds.length > 0) start(entry, { ...unit, feeds });
      }
      if (entry.next === stage.units.length && entry.running === 0) return open.delete(stage.id);
      if (busy.size === schedule.threads) break;
    }
    return false;
  }

  for (;;) {
    while (!steps.stopped() && !replan && offer());
    if (busy.size === 0) return replan;
    await Promise.race(busy.values());
  }
}
