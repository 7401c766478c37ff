import type { SourceAdapter, TargetAdapter } from '@headrace/core';

// The catalog has checked a node's settings against its spec before they reach an adapter.
const SOURCES: Record<string, () => Promise<SourceAdapter<never>>> = {
  DatabaseReader: async () => (await import('./database-reader/adapter.ts')).databaseReader,
};

const TARGETS: Record<string, () => Promise<TargetAdapter<never>>> = {
  DatabaseWriter: async () => (await import('./database-writer/adapter.ts')).databaseWriter,
};

function load<Adapter>(adapters: Record<string, () => Promise<Adapter>>, name: string): Promise<Adapter> {
  const loader = adapters[name];
  if (!loader) throw new Error(`${name} is in the catalog but not in the registry`);
  return loader();
}

/** Loads an adapter by its catalog name. Its driver is imported only when it connects. */
export function sourceAdapter(name: string): Promise<SourceAdapter> {
  return load(SOURCES, name) as Promise<SourceAdapter>;
}

export function targetAdapter(name: string): Promise<TargetAdapter> {
  return load(TARGETS, name) as Promise<TargetAdapter>;
}
