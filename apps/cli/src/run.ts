import { type Consent, type Problem, type RunSnapshot, toProblem } from '@headrace/core';
import { startRun } from '@headrace/engine';
import { openStore, type Store } from '@headrace/store';
import { askConsent, canAsk, consentText } from './consent.ts';
import { EXIT, type ExitStatus } from './exit-status.ts';
import { type FlowFile, inFileOrder, readFlowFile } from './flow-file.ts';
import { harmlessLines } from './harmless.ts';
import { problemText } from './problem-text.ts';
import { openProgressDisplay } from './progress-display.ts';
import { summaryLines } from './run-summary.ts';
import { STOPPING, stopSignal } from './stop-signals.ts';

export interface RunOptions {
  home: string;
  fresh?: boolean;
  yes?: boolean;
  json?: boolean;
}

/** For a run that never reached the engine, so that every result has one shape. */
function unstarted(refused: boolean, problems: Problem[]): RunSnapshot {
  const now = Date.now();
  return {
    state: 'HALT',
    phase: 'ended',
    startedAt: now,
    endedAt: now,
    refused,
    alreadyLoaded: false,
    rows: 0,
    bytes: 0,
    skippedRows: 0,
    estimatedRows: null,
    rowsPerSecond: 0,
    bytesPerSecond: 0,
    etaSeconds: null,
    consents: [],
    consistency: null,
    datasets: [],
    querySummary: null,
    threads: [],
    problems,
  };
}

/** Gives the text of each problem once, when it first appears. */
function newProblems(file: FlowFile): (snapshot: RunSnapshot) => string {
  const seen = new Set<string>();
  return ({ problems }) =>
    inFileOrder([...file.problems, ...problems].map(file.locate))
      .map(problemText)
      .filter((text) => !seen.has(text) && seen.add(text))
      .join('\n');
}

async function follow(
  flow: NonNullable<FlowFile['flow']>,
  store: Store,
  options: RunOptions,
  news: (snapshot: RunSnapshot) => string,
): Promise<RunSnapshot> {
  const stop = stopSignal();
  const display = await openProgressDisplay();
  const say = (text: string): void => {
    if (text === '') return;
    display.clear();
    console.error(text);
  };
  let asking = false;
  async function consent(requests: Consent[]): Promise<boolean> {
    if (options.yes) say(consentText('Allowed by --yes:', requests));
    if (options.yes || !canAsk()) return options.yes === true;
    asking = true;
    display.clear();
    const granted = await askConsent(requests, stop);
    asking = false;
    return granted;
  }
  const running = startRun({
    ...flow,
    fresh: options.fresh,
    progress: store.progress(flow.flowKey),
    rejectsDirectory: store.rejectsDirectory(flow.flowKey),
    consent,
  });
  const halt = (): void => {
    say(STOPPING);
    running.stop();
  };
  if (stop.aborted) halt();
  stop.addEventListener('abort', halt);
  const timer = setInterval(() => {
    if (asking) return;
    const snapshot = running.snapshot();
    say(news(snapshot));
    display.show(snapshot);
  }, display.intervalMs);
  const last = await running.done;
  clearInterval(timer);
  display.clear();
  return last;
}

export async function run(path: string, options: RunOptions): Promise<ExitStatus> {
  const file = await readFlowFile(path);
  const news = newProblems(file);
  let snapshot = unstarted(true, []);
  let store: Store | undefined;
  try {
    if (file.flow) {
      store = await openStore(options.home);
      store.lockFlow(file.flow.flowKey);
      snapshot = await follow(file.flow, store, options, news);
    }
  } catch (thrown) {
    snapshot = unstarted(false, [toProblem(thrown)]);
  } finally {
    await store?.close();
  }

  const unsaid = news(snapshot);
  if (unsaid !== '') console.error(unsaid);
  if (snapshot.consents.length > 0 && !canAsk()) {
    console.error(`${consentText('This run needs your consent:', snapshot.consents)}\nAdd --yes to give it.`);
  }
  const result = {
    ...snapshot,
    problems: inFileOrder([...file.problems, ...snapshot.problems].map(file.locate)),
  };
  console.log(options.json ? JSON.stringify(result) : harmlessLines(summaryLines(result)));
  if (snapshot.refused) return EXIT.refused;
  return snapshot.state === 'COMPLETED' ? EXIT.done : EXIT.failed;
}
