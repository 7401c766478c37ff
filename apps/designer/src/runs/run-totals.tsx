import { type Consistency, formatBytes, formatCount, formatDuration, type RunSnapshot } from '@headrace/core';
import { Progress, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { progressOf } from './progress.ts';
import { RunStatus } from './run-status.tsx';
import classes from './runs.module.css';

const CONSISTENCY: Record<Consistency['level'], string> = {
  snapshot: 'One snapshot',
  resumed: 'Several snapshots',
  chunk: 'Per chunk',
};

export function Figure({
  label,
  note,
  children,
}: {
  label: string;
  note?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {children} {note && <small>{note}</small>}
      </dd>
    </div>
  );
}

interface ConsistencyFigureProps {
  consistency: Consistency | null;
  datasets: readonly { reader: string }[];
}

export function ConsistencyFigure({ consistency, datasets }: ConsistencyFigureProps): ReactNode {
  // Readers share no snapshot, even of one database.
  const perReader =
    consistency?.level === 'snapshot' && datasets.some(({ reader }) => reader !== datasets[0]?.reader);
  return (
    <Figure label="Consistency">
      {consistency ? (
        <Tooltip label={consistency.description}>
          <span>{perReader ? 'Per reader' : CONSISTENCY[consistency.level]}</span>
        </Tooltip>
      ) : (
        '–'
      )}
    </Figure>
  );
}

export function RunTotals({ snapshot }: { snapshot: RunSnapshot }): ReactNode {
  const { state, rows, estimatedRows, etaSeconds, startedAt, endedAt } = snapshot;
  const { percent, tone } = progressOf(snapshot.datasets);
  const loading = state === 'RUNNING' && snapshot.phase === 'loading';
  const elapsed = formatDuration(Math.max((endedAt ?? Date.now()) - startedAt, 0) / 1000);
  return (
    <div data-tone={tone}>
      <dl className={classes.totals}>
        <Figure label="State">
          <RunStatus state={state} phase={snapshot.phase} refused={snapshot.refused} />
        </Figure>
        <Figure
          label="Rows"
          note={percent < 100 && estimatedRows ? `of about ${formatCount(estimatedRows)}` : null}
        >
          {formatCount(rows)}
        </Figure>
        <Figure label="Data" note={`at ${formatBytes(snapshot.bytesPerSecond)}/s`}>
          {formatBytes(snapshot.bytes)}
        </Figure>
        <Figure label="Rows per second">{formatCount(snapshot.rowsPerSecond)}</Figure>
        <Figure
          label="Time"
          note={loading && etaSeconds !== null && `about ${formatDuration(etaSeconds)} left`}
        >
          {elapsed}
        </Figure>
        <ConsistencyFigure consistency={snapshot.consistency} datasets={snapshot.datasets} />
      </dl>
      <Progress size={3} radius={0} color="var(--tone)" value={percent} aria-label="Progress of the run" />
    </div>
  );
}
