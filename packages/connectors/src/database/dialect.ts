import type { SourceAdapter, TargetAdapter } from '@headrace/core';
import type { ReaderSettings } from '../database-reader/spec.ts';
import type { WriterSettings } from '../database-writer/spec.ts';
import { type DatabaseKind, parseConnectionUrl } from './connection-url.ts';

/** One database's side of the Database Reader and the Database Writer. */
export interface Dialect {
  source: Omit<SourceAdapter<ReaderSettings>, 'options'>;
  target: Omit<TargetAdapter<WriterSettings>, 'options'>;
}

const DIALECTS: Record<DatabaseKind, () => Promise<Dialect>> = {
  postgres: async () => (await import('../postgres/dialect.ts')).postgres,
};

export function dialectFor(settings: { ConnectionURL: string }): Promise<Dialect> {
  return DIALECTS[parseConnectionUrl(settings.ConnectionURL).kind]();
}
