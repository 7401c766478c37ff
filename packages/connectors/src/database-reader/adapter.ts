import type { SourceAdapter } from '@headrace/core';
import { dialectFor } from '../database/dialect.ts';
import type { ReaderSettings } from './spec.ts';

export const databaseReader: SourceAdapter<ReaderSettings> = {
  options: (settings) => ({
    threads: settings.ParallelThreads,
    createSchema: settings.CreateSchema,
    quiesce: settings.QuiesceOnILCompletion,
    restart: settings.RestartBehaviourOnILInterruption,
    retry: settings.ConnectionRetryPolicy,
  }),
  open: async (settings, tag, signal) => (await dialectFor(settings)).source.open(settings, tag, signal),
  reader: async (settings, tag) => (await dialectFor(settings)).source.reader(settings, tag),
  test: async (settings, signal) => (await dialectFor(settings)).source.test(settings, signal),
  listTables: async (settings, signal) => (await dialectFor(settings)).source.listTables(settings, signal),
  preview: async (settings, sql, signal) =>
    (await dialectFor(settings)).source.preview(settings, sql, signal),
};
