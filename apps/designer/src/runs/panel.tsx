import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './runs.module.css';

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className={classes.panel} aria-label={title}>
      <div className={classes.heading}>
        <Text component="h3" size="xs" fw={600} flex="none">
          {title}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {aside}
        </Text>
      </div>
      {children}
    </section>
  );
}
