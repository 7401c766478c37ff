import { counted, type RunSnapshot } from '@headrace/core';
import { Box } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { distinctProblems } from '../draft/problems.ts';
import { ProblemRows } from '../editor/problems-panel.tsx';
import { Notice } from '../shell/notice.tsx';
import { Blank, Waiting } from '../shell/page-states.tsx';
import { useLiveRun } from './live-run.ts';
import { QueryInfo } from './query-info.tsx';
import { RunTotals } from './run-totals.tsx';
import classes from './runs.module.css';
import { TableInfo } from './table-info.tsx';
import { Threads } from './threads.tsx';

/** What the state alone does not say. */
function remarkOn({ refused, consents, alreadyLoaded, phase, skippedRows }: RunSnapshot): string | undefined {
  if (refused && consents.length > 0)
    return 'Nothing was written, as the run needs your consent. Press Run to be asked.';
  if (refused) return 'Nothing was written. Mend the problems below, and run again.';
  if (alreadyLoaded) return 'Everything was already loaded. To load it again, choose Run afresh beside Run.';
  if (phase === 'loaded')
    return 'Everything is loaded. The run stays open until you stop it, as Quiesce on IL Completion is off.';
  return skippedRows > 0
    ? `${counted(skippedRows, 'row')} skipped under Ignorable Exception Code.`
    : undefined;
}

export function RunView({ snapshot }: { snapshot: RunSnapshot }): ReactNode {
  const { datasets, querySummary, threads, state } = snapshot;
  const tables = datasets.filter(({ kind }) => kind !== 'query');
  const queries = datasets.filter(({ kind }) => kind === 'query');
  const problems = distinctProblems([
    ...snapshot.problems,
    ...datasets.flatMap(({ failure }) => failure ?? []),
  ]);
  const remark = remarkOn(snapshot);
  return (
    <section className={classes.run} aria-label="Run">
      <RunTotals snapshot={snapshot} />
      {remark && (
        <Box p={8}>
          <Notice tone={snapshot.refused ? 'warn' : 'active'} message={remark} />
        </Box>
      )}
      <div
        className={classes.findings}
        style={datasets.length === 0 ? { maxHeight: 'none', flex: 'initial' } : undefined}
      >
        <ProblemRows problems={problems} />
      </div>
      {datasets.length > 0 ? (
        <div className={classes.panels}>
          <div className={classes.datasets}>
            {tables.length > 0 && <TableInfo tables={tables} />}
            {queries.length > 0 && <QueryInfo queries={queries} summary={querySummary} />}
          </div>
          <Threads threads={threads} />
        </div>
      ) : (
        state === 'RUNNING' && <Waiting label="Finding the tables and planning their chunks…" />
      )}
    </section>
  );
}

export function LatestRun(): ReactNode {
  const live = useLiveRun((latest) => latest);
  if (live === undefined) return <Waiting label="Fetching the latest run…" />;
  if (live) return <RunView key={live.runId} snapshot={live.snapshot} />;
  return (
    <Blank
      icon={IconPlayerPlay}
      title="This flow has not run yet"
      description="Press Run to watch its tables, partitions and threads here."
    />
  );
}
