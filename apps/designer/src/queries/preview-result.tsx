import { counted, formatBytes, formatCount, LIMITS, type Preview } from '@headrace/core';
import { Box, Center, Divider, Text } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import { ProblemNotice } from '../shell/notice.tsx';
import { Waiting } from '../shell/page-states.tsx';
import shell from '../shell/shell.module.css';
import classes from './queries.module.css';
import type { PreviewOutcome } from './use-preview.ts';

const LONGEST_CELL = 2000;

const LIMIT_WORDS = {
  rows: 'The query has more.',
  bytes: `Cut short at ${formatBytes(LIMITS.previewBytes)}.`,
};

/** Rows and columns have no identity but their position. */
function numbered<Item>(items: readonly Item[]): { item: Item; number: number }[] {
  return items.map((item, index) => ({ item, number: index + 1 }));
}

function Cell({ value }: { value: string | null }): ReactNode {
  if (value === null) {
    return (
      <td title="No value">
        <span className={classes.null}>NULL</span>
      </td>
    );
  }
  const text = value.slice(0, LONGEST_CELL);
  return <td title={text || 'Empty text'}>{text.replace(/\r?\n/g, '↵')}</td>;
}

const Grid = memo(function Grid({ preview }: { preview: Preview }): ReactNode {
  return (
    <div className={shell.scroller}>
      <table className={`${shell.table} ${classes.grid}`} aria-label="Preview">
        <thead>
          <tr>
            {numbered(preview.columns).map(({ item: column, number }) => (
              <th key={number} scope="col">
                {column.name} <small>{column.type}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {numbered(preview.rows).map((row) => (
            <tr key={row.number}>
              {numbered(row.item).map(({ item, number }) => (
                <Cell key={number} value={item} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
});

export function PreviewSummary({ preview, stale }: { preview: Preview; stale: boolean }): ReactNode {
  const { rows, truncated, elapsedMs } = preview;
  return (
    <Text size="xs" c="dimmed" role="status">
      {stale && (
        <Text span inherit c="var(--warn)">
          The query has changed since this preview.{' '}
        </Text>
      )}
      {truncated && 'First '}
      {counted(rows.length, 'row')} in {formatCount(elapsedMs)} ms. {truncated && LIMIT_WORDS[truncated]}
    </Text>
  );
}

function body(outcome: PreviewOutcome | undefined): ReactNode {
  switch (outcome?.state) {
    case 'running':
      return <Waiting label="Running the query…" />;
    case 'done':
      return <Grid preview={outcome.preview} />;
    case 'failed':
      return (
        <Box className={shell.scroller} p={12}>
          <ProblemNotice problem={outcome.problem} />
        </Box>
      );
    default:
      return (
        <Center flex={1} fz="xs" c="dimmed" bg="var(--sunken)">
          {outcome
            ? 'The preview was cancelled.'
            : `A preview is read-only, shows up to ${LIMITS.previewRows} rows and runs for at most ${LIMITS.previewSeconds} seconds.`}
        </Center>
      );
  }
}

export function PreviewResult({ outcome }: { outcome: PreviewOutcome | undefined }): ReactNode {
  return (
    <>
      <Divider color="var(--line)" />
      {body(outcome)}
    </>
  );
}
