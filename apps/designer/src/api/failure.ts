import { error, type Problem, toProblem } from '@headrace/core';
import type { AppRouter } from '@headrace/server';
import { isTRPCClientError } from '@trpc/client';

/** What a failed call means to the user. */
export function problemOf(thrown: unknown): Problem {
  if (!isTRPCClientError<AppRouter>(thrown)) return toProblem(thrown);
  return (
    thrown.data?.problem ?? {
      ...error('no-answer', 'The Headrace server does not answer.', 'Check that it is still running.'),
      next: 'retry',
    }
  );
}

export function failedWith(thrown: unknown, code: 'CONFLICT' | 'NOT_FOUND'): boolean {
  return isTRPCClientError<AppRouter>(thrown) && thrown.data?.code === code;
}
