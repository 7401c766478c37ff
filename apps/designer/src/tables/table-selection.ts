import {
  hasWildcard,
  NameIndex,
  type NamePattern,
  parseTableList,
  type TableListing,
  type TableName,
} from '@headrace/core';

/** The entries of a table list as they were written, so that editing the list leaves the others untouched. */
export function splitEntries(text: string): string[] {
  return (text.match(/(?:"[^"]*"|[^;])+/g) ?? []).map((entry) => entry.trim()).filter(Boolean);
}

export function joinEntries(entries: readonly string[]): string {
  return entries.join('; ');
}

/** Undefined for text that is no name. A leading database name is dropped, as listings have none. */
export function patternOf(entry: string): NamePattern | undefined {
  try {
    return parseTableList(entry)[0]?.pattern.slice(-2);
  } catch {
    return undefined;
  }
}

function partsOf({ schema, table }: TableListing): TableName {
  return schema ? [schema, table] : [table];
}

export interface Selection {
  /** The entry that selects each table. One that names it outranks a wildcard. */
  entryOf: Map<TableListing, { entry: string; wildcard: boolean }>;
  /** How many tables each entry matches. */
  matches: Map<string, number>;
}

export function selectionOf(entries: readonly string[], tables: readonly TableListing[]): Selection {
  const index = new NameIndex(tables, partsOf);
  const selection: Selection = { entryOf: new Map(), matches: new Map() };
  for (const entry of entries) {
    const pattern = patternOf(entry);
    if (!pattern) continue;
    const wildcard = hasWildcard(pattern);
    const matched = index.select(pattern, ({ kind }) => !wildcard || kind === 'table');
    selection.matches.set(entry, matched.length);
    for (const table of matched) {
      if (!wildcard || !selection.entryOf.has(table)) selection.entryOf.set(table, { entry, wildcard });
    }
  }
  return selection;
}

/** The entry that leaves each table out. An exclusion outranks any pick, and its wildcards match views too. */
export function exclusionsOf(
  entries: readonly string[],
  tables: readonly TableListing[],
): Map<TableListing, string> {
  const index = new NameIndex(tables, partsOf);
  return new Map(
    entries.flatMap((entry) => {
      const pattern = patternOf(entry);
      return pattern ? index.select(pattern).map((table) => [table, entry] as const) : [];
    }),
  );
}

/** The search text as an entry, if it is a name with a wildcard. */
export function wildcardIn(search: string): string | undefined {
  const pattern = patternOf(search);
  return pattern && hasWildcard(pattern) ? splitEntries(search)[0] : undefined;
}

export function searchTables(tables: readonly TableListing[], search: string): TableListing[] {
  const wildcard = wildcardIn(search);
  if (wildcard) return [...selectionOf([wildcard], tables).entryOf.keys()];
  const wanted = search.trim().toLowerCase();
  return tables.filter((table) => partsOf(table).join('.').toLowerCase().includes(wanted));
}
