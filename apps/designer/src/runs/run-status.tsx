import type { RunPhase, RunState } from '@headrace/core';
import type { ReactNode } from 'react';
import { Status, type Tone } from '../shell/status.tsx';

const STATES: Record<RunState, { label: string; tone: Tone }> = {
  RUNNING: { label: 'Running', tone: 'active' },
  COMPLETED: { label: 'Completed', tone: 'good' },
  STOPPED: { label: 'Stopped', tone: 'warn' },
  HALT: { label: 'Halted', tone: 'bad' },
  TERMINATED: { label: 'Terminated', tone: 'bad' },
};

const PHASES: Partial<Record<RunPhase, string>> = {
  planning: 'Planning',
  preparing: 'Preparing targets',
  loaded: 'Loaded, still open',
  stopping: 'Stopping',
};

interface RunStatusProps {
  state: RunState;
  phase?: RunPhase;
  refused?: boolean;
}

export function RunStatus({ state, phase, refused }: RunStatusProps): ReactNode {
  if (refused) return <Status tone="warn">Refused</Status>;
  const { label, tone } = STATES[state];
  return <Status tone={tone}>{(phase && PHASES[phase]) ?? label}</Status>;
}
