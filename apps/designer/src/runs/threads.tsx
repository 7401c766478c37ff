import { counted, formatCount, formatDuration, type ThreadMetrics, type ThreadWork } from '@headrace/core';
import { Box, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { memo, type ReactNode } from 'react';
import { Expander } from '../shell/expander.tsx';
import shell from '../shell/shell.module.css';
import { Status } from '../shell/status.tsx';
import { Panel } from './panel.tsx';
import { WORK_LOOKS } from './progress.ts';
import classes from './runs.module.css';

const TRAIL_LENGTH = 10;

function nameOf({ partition, dataset }: ThreadWork): string {
  return partition ?? dataset;
}

function keyOf(work: ThreadWork): string {
  return `${work.startedAt} ${nameOf(work)} ${work.chunk}`;
}

function PastWork({ work }: { work: ThreadWork }): ReactNode {
  const { label, tone } = WORK_LOOKS[work.status];
  const seconds = ((work.endedAt ?? work.startedAt) - work.startedAt) / 1000;
  return (
    <Group component="li" gap={0} wrap="nowrap" title={`${label}: ${nameOf(work)}, ${work.chunk}`}>
      <Status tone={tone}>{work.status === 'failed' ? label : <span />}</Status>
      <Text span inherit flex={1} px={2} truncate>
        {nameOf(work)}{' '}
        <Text span inherit c="dimmed">
          {work.chunk}
        </Text>
      </Text>
      <Text span inherit c="dimmed" flex="none" pl={6}>
        {counted(work.rows, 'row')}, {formatDuration(seconds)}
      </Text>
    </Group>
  );
}

const Thread = memo(function Thread({ metrics }: { metrics: ThreadMetrics }): ReactNode {
  const { thread, current, history, completed } = metrics;
  const last = history.at(-1);
  const [expanded, { toggle }] = useDisclosure();
  return (
    <li className={classes.thread} aria-label={`Thread ${thread}`}>
      <Group gap={4} wrap="nowrap" align="flex-start">
        <Expander label={`Past work of thread ${thread}`} expanded={expanded} onToggle={toggle} />
        <Text span inherit c="dimmed" w={18}>
          {thread}
        </Text>
        <Box flex={1} miw={0}>
          <Group gap={8} wrap="nowrap" justify="space-between">
            <Text
              inherit
              fw={500}
              c={current ? undefined : 'dimmed'}
              title={current && nameOf(current)}
              truncate
            >
              {current ? nameOf(current) : 'Idle'}
            </Text>
            {current && formatCount(current.rows)}
          </Group>
          <Group gap={8} wrap="nowrap" fz={11.5} c="dimmed">
            <Text inherit flex={1} title={current?.chunk} truncate>
              {current ? current.chunk : last && `Last: ${nameOf(last)}`}
            </Text>
            <span className={classes.trail} aria-hidden>
              {[...history, ...(current ? [current] : [])].slice(-TRAIL_LENGTH).map((work) => (
                <span key={keyOf(work)} data-tone={WORK_LOOKS[work.status].tone} title={nameOf(work)} />
              ))}
            </span>
            {formatCount(completed)} done
          </Group>
        </Box>
      </Group>
      {expanded && (
        <Stack component="ol" gap={2} m={0} mt={6} pl={24} aria-label={`Past work of thread ${thread}`}>
          {history.toReversed().map((work) => (
            <PastWork key={keyOf(work)} work={work} />
          ))}
          {history.length === 0 && (
            <Text component="li" inherit c="dimmed" display="block">
              Nothing finished yet.
            </Text>
          )}
        </Stack>
      )}
    </li>
  );
});

export function Threads({ threads }: { threads: readonly ThreadMetrics[] }): ReactNode {
  const busy = threads.filter(({ current }) => current).length;
  return (
    <Panel title="Threads" aside={`${busy} of ${threads.length} working`}>
      <Box component="ul" className={shell.scroller} m={0} p={0} style={{ listStyle: 'none' }}>
        {threads.map((metrics) => (
          <Thread key={metrics.thread} metrics={metrics} />
        ))}
      </Box>
    </Panel>
  );
}
