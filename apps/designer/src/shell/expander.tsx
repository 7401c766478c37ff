import { ActionIcon } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface ExpanderProps {
  /** Names what it reveals. */
  label: string;
  expanded: boolean;
  onToggle(): void;
}

export function Expander({ label, expanded, onToggle }: ExpanderProps): ReactNode {
  return (
    <ActionIcon size={20} aria-label={label} aria-expanded={expanded} onClick={onToggle}>
      {expanded ? <IconChevronDown size={14} /> : <IconChevronRight size={14} />}
    </ActionIcon>
  );
}
