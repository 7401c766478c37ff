import type { TargetAdapter } from '@headrace/core';
import { dialectFor } from '../database/dialect.ts';
import { loginOf } from '../database/login.ts';
import { ignoredStates, UNIQUE_VIOLATION } from './ignored-states.ts';
import type { WriterSettings } from './spec.ts';

export const databaseWriter: TargetAdapter<WriterSettings> = {
  options(settings) {
    const ignored = ignoredStates(settings);
    return {
      login: JSON.stringify(loginOf(settings)),
      mappings: settings.Tables,
      excluded: settings.ExcludedTables ?? [],
      onExisting: settings.OnExistingData,
      allowLossy: settings.AllowLossy,
      keyFirst: settings.Mode === 'MERGE' ? 'required' : ignored.includes(UNIQUE_VIOLATION) ? 'if-any' : 'no',
      skipMissing: ignored.includes('TABLE_NOT_FOUND'),
      skipsRows: ignored.some((code) => /^\w{5}$/.test(code)),
      threads: settings.ParallelThreads || undefined,
      retry: settings.ConnectionRetryPolicy,
    };
  },
  open: async (settings, tag, signal) => (await dialectFor(settings)).target.open(settings, tag, signal),
  writer: async (settings, tag) => (await dialectFor(settings)).target.writer(settings, tag),
  test: async (settings, signal) => (await dialectFor(settings)).target.test(settings, signal),
};
