import type { DatasetMetrics, QuerySummary } from '@headrace/core';
import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Status } from '../shell/status.tsx';
import { type Column, VirtualTable } from '../shell/virtual-table.tsx';
import { Panel } from './panel.tsx';
import { routeOf, WORK_LOOKS } from './progress.ts';
import { VOLUME_COLUMNS, VolumeCells } from './table-info.tsx';

const COLUMNS: Column[] = [
  { title: 'Identifier', width: 170 },
  { title: 'Query' },
  { title: 'Status', width: 104 },
  ...VOLUME_COLUMNS,
];

function summarise({ total, completed, inProgress, pending, failed }: QuerySummary): string {
  const counts = `${total} total, ${completed} completed, ${inProgress} in progress, ${pending} pending`;
  return `MultiQuery Summary: ${counts}${failed > 0 ? `, ${failed} failed` : ''}`;
}

function cells({ name, feeds, query, work, rows, bytes }: DatasetMetrics): ReactNode {
  return (
    <>
      <td title={routeOf({ name, feeds })} style={{ fontWeight: 500 }}>
        {name}
      </td>
      <Text component="td" title={query} ff="monospace" fz={11.5} c="dimmed">
        {query}
      </Text>
      <td>
        <Status tone={WORK_LOOKS[work].tone}>{WORK_LOOKS[work].label}</Status>
      </td>
      <VolumeCells rows={rows} bytes={bytes} />
    </>
  );
}

interface QueryInfoProps {
  queries: readonly DatasetMetrics[];
  summary: QuerySummary | null;
}

export function QueryInfo({ queries, summary }: QueryInfoProps): ReactNode {
  return (
    <Panel title="Query Info" aside={summary && summarise(summary)}>
      <VirtualTable label="Queries" columns={COLUMNS} rows={queries} cells={cells} />
    </Panel>
  );
}
