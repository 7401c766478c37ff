import type { NodeKind } from '@headrace/core';
import { ThemeIcon } from '@mantine/core';
import { type Icon, IconDatabaseExport, IconDatabaseImport, IconPlugConnected } from '@tabler/icons-react';
import type { ReactNode } from 'react';

const LOOKS: Record<NodeKind, { Glyph: Icon; color: string }> = {
  source: { Glyph: IconDatabaseExport, color: 'water' },
  target: { Glyph: IconDatabaseImport, color: 'indigo' },
  profile: { Glyph: IconPlugConnected, color: 'gray' },
};

export function KindIcon({ kind, size = 30 }: { kind: NodeKind; size?: number }): ReactNode {
  const { Glyph, color } = LOOKS[kind];
  return (
    <ThemeIcon variant="light" color={color} size={size} aria-hidden>
      <Glyph size={size * 0.6} stroke={1.6} />
    </ThemeIcon>
  );
}
