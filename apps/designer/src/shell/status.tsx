import type { ReactNode } from 'react';
import classes from './shell.module.css';

export type Tone = 'quiet' | 'active' | 'good' | 'warn' | 'bad';

export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={classes.status} data-tone={tone}>
      {children}
    </span>
  );
}
