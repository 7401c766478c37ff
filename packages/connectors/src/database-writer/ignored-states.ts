import type { WriterSettings } from './spec.ts';

export const UNIQUE_VIOLATION = '23505';

/** The SQLSTATE codes whose rows are skipped. */
export function ignoredStates(settings: WriterSettings): string[] {
  return (settings.IgnorableExceptionCode ?? []).map((code) =>
    code === 'DUPLICATE_ROW_EXISTS' ? UNIQUE_VIOLATION : code,
  );
}
