import { LIMITS, type Problem } from '@headrace/core';
import { Button, Stack, Text, UnstyledButton } from '@mantine/core';
import { IconAlertCircle, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import shell from '../shell/shell.module.css';
import classes from './queries.module.css';
import type { QueryRow } from './query-rows.ts';

interface QueryListProps {
  rows: readonly QueryRow[];
  problems: readonly Problem[][];
  index: number;
  onSelect(index: number): void;
  onAdd(): void;
}

export function QueryList({ rows, problems, index, onSelect, onAdd }: QueryListProps): ReactNode {
  const full = rows.length >= LIMITS.queries;
  return (
    <>
      <Stack component="nav" aria-label="Queries" className={shell.scroller} gap={2} p={8}>
        {rows.map(({ key, identifier, priority }, at) => (
          <UnstyledButton
            key={key}
            className={classes.item}
            aria-current={at === index}
            onClick={() => onSelect(at)}
          >
            <Text span size="xs" ff="monospace" flex={1} truncate>
              {identifier.toUpperCase() || `Query ${at + 1}`}
            </Text>
            {problems[at]?.[0] && (
              <IconAlertCircle
                size={14}
                color="var(--mantine-color-error)"
                aria-label="has a problem"
                role="img"
              />
            )}
            {priority && (
              <Text span size="xs" c="dimmed" maw={48} title="Priority" truncate>
                #{priority}
              </Text>
            )}
          </UnstyledButton>
        ))}
      </Stack>
      <Stack gap={6} p={8}>
        <Button variant="default" leftSection={<IconPlus size={14} />} disabled={full} onClick={onAdd}>
          Add Query
        </Button>
        <Text size="xs" c="dimmed" ta="center">
          {rows.length} of {LIMITS.queries}
          {full && '. For more, use a second reader.'}
        </Text>
      </Stack>
    </>
  );
}
