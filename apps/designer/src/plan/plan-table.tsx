import { type ColumnReport, counted, type DatasetReport, type FeedReport, formatCount } from '@headrace/core';
import { Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Expander } from '../shell/expander.tsx';
import { Status } from '../shell/status.tsx';
import { type Column, VirtualTable } from '../shell/virtual-table.tsx';

const COLUMNS: Column[] = [
  { title: 'Source' },
  { title: 'Target' },
  { title: 'Action', width: 130 },
  { title: 'Path' },
  { title: 'Split' },
  { title: 'Estimated rows', width: 116, numeric: true },
];

interface FeedRow {
  key: string;
  dataset: DatasetReport;
  feed: FeedReport;
}

function actionOf({ preparation, action }: FeedReport): string {
  if (action === 'done') return 'Already loaded';
  const words = preparation === 'none' ? action : `${preparation}, ${action}`;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function Remarked({ text, remark }: { text: string; remark: string | null | undefined }): ReactNode {
  return (
    <span title={`${text} ${remark ?? ''}`}>
      {text}{' '}
      <Text span inherit c="dimmed">
        {remark && `· ${remark}`}
      </Text>
    </span>
  );
}

function columnCells({ source, sourceType, target, targetType, lossy }: ColumnReport): ReactNode {
  return (
    <>
      <td style={{ paddingLeft: 44 }}>
        <Remarked text={source} remark={sourceType} />
      </td>
      <td>
        <Remarked text={target} remark={targetType} />
      </td>
      <Text component="td" inherit colSpan={4} c={lossy ? 'var(--warn)' : 'dimmed'} title={lossy}>
        {lossy ? `Lossy: ${lossy}` : 'Exact'}
      </Text>
    </>
  );
}

/** A row for each dataset and target, which opens to its columns. */
export function PlanTable({ datasets }: { datasets: readonly DatasetReport[] }): ReactNode {
  const [open, setOpen] = useState<Record<string, boolean>>({});
  const rows = datasets.flatMap((dataset) =>
    dataset.feeds.flatMap((feed): (FeedRow | ColumnReport)[] => {
      const key = [dataset.reader, dataset.name, feed.writer, feed.target].join(' ');
      return [{ key, dataset, feed }, ...(open[key] ? feed.columns : [])];
    }),
  );

  function feedCells({ key, dataset, feed }: FeedRow): ReactNode {
    const lossy = feed.columns.filter((column) => column.lossy).length;
    return (
      <>
        <td title={dataset.name} style={{ paddingLeft: 6 }}>
          <Group gap={4} wrap="nowrap">
            <Expander
              label={`Columns of ${dataset.name}`}
              expanded={open[key] ?? false}
              onToggle={() => setOpen({ ...open, [key]: !open[key] })}
            />
            <Text span inherit fw={500} truncate>
              {dataset.name}
            </Text>
          </Group>
        </td>
        <td title={feed.target}>{feed.target}</td>
        <td>{actionOf(feed)}</td>
        <td>
          {lossy > 0 ? (
            <Status tone="warn">{counted(lossy, 'lossy column')}</Status>
          ) : (
            <Remarked text={feed.path === 'binary' ? 'Binary' : 'Text'} remark={feed.pathReason} />
          )}
        </td>
        <td>
          <Remarked text={counted(dataset.chunks, 'chunk')} remark={dataset.split} />
        </td>
        <td data-number>{dataset.estimatedRows === null ? '–' : formatCount(dataset.estimatedRows)}</td>
      </>
    );
  }

  return (
    <VirtualTable
      label="Planned loads"
      columns={COLUMNS}
      rows={rows}
      cells={(row) => ('feed' in row ? feedCells(row) : columnCells(row))}
    />
  );
}
