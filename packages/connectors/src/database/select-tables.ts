import {
  didYouMean,
  error,
  formatName,
  formatPattern,
  hasWildcard,
  NameIndex,
  type NamePart,
  type NamePattern,
  type Problem,
  type TableEntry,
  type TableName,
  warning,
} from '@headrace/core';

/** Wildcards skip tables with this prefix: receipts, and the staging tables of replacements. */
export const OWN_PREFIX = '_headrace_';

export interface Listed {
  /** With the database first. */
  parts: TableName;
  /** Whether a name without a schema finds it. */
  visible: boolean;
  /** Tables of the user's own. Views and system tables are read only when named. */
  ordinary: boolean;
  /** The tables that it is a partition of, at any depth. */
  ancestors: Listed[];
}

export interface Selected<Table> {
  table: Table;
  keyColumns: NamePart[] | undefined;
}

export function shortName(table: Pick<Listed, 'parts'>): string {
  return formatName(table.parts.slice(1));
}

/** Applies Tables and ExcludedTables, so that each stored row belongs to one table of the result. */
export function selectTables<Table extends Listed>(
  listed: readonly Table[],
  included: readonly TableEntry[],
  excluded: readonly TableEntry[],
  report: (problem: Problem) => void,
): Selected<Table>[] {
  const index = new NameIndex(listed, (table) => table.parts);
  const find = (pattern: NamePattern): Table[] =>
    index.select(pattern, (table) => pattern.length > 1 || table.visible);

  const leftOut = new Set<Listed>();
  for (const { pattern } of excluded) {
    const found = index.select(pattern);
    for (const table of found) leftOut.add(table);
    if (found.length > 0) continue;
    const remedy = didYouMean(formatPattern(pattern), listed.map(shortName), 'Correct it or remove it.');
    const message = `The excluded name ${formatPattern(pattern)} matches no table.`;
    // A misspelt exclusion would copy what the user meant to keep back; a wildcard may just be a precaution.
    report(
      (hasWildcard(pattern) ? warning : error)('no-match', message, remedy, { property: 'ExcludedTables' }),
    );
  }

  const at = { property: 'Tables' };
  const chosen = new Map<Listed, Selected<Table>>();
  for (const { pattern, keyColumns } of included) {
    const written = formatPattern(pattern);
    const wild = hasWildcard(pattern);
    const matched = find(pattern);
    const found = wild
      ? matched.filter((table) => table.ordinary && !table.parts.at(-1)?.startsWith(OWN_PREFIX))
      : matched;
    if (found.length === 0) {
      const otherwise =
        matched.length > 0
          ? 'Wildcards match tables only: name each view.'
          : 'Check the name, and the database in the URL.';
      const remedy = wild ? otherwise : didYouMean(written, listed.map(shortName), otherwise);
      report(error('no-match', `${written} matches no table.`, remedy, at));
    } else if (!wild && found.length > 1) {
      const message = `${written} could mean ${found.map(shortName).join(' or ')}.`;
      report(error('ambiguous-name', message, 'Put the name in double quotes.', at));
      continue;
    }
    for (const table of found) {
      if (leftOut.has(table) || (wild && table.ancestors.some((each) => leftOut.has(each)))) continue;
      chosen.set(table, { table, keyColumns: keyColumns ?? chosen.get(table)?.keyColumns });
    }
  }

  for (const table of leftOut) {
    const root = table.ancestors.find((each) => chosen.has(each));
    if (!root) continue;
    const message = `${shortName(table)} is excluded, but its rows are part of ${shortName(root)}, which is read whole.`;
    const remedy = `Exclude ${shortName(root)} and name the partitions that you want, or use a query.`;
    // Excluding every partition by wildcard is a common way to read a table once, through its root.
    const named = excluded.some(
      ({ pattern }) => !hasWildcard(pattern) && index.select(pattern).some((each) => each === table),
    );
    report((named ? error : warning)('excluded-partition', message, remedy, { property: 'ExcludedTables' }));
  }
  if (chosen.size === 0 && leftOut.size > 0 && included.some(({ pattern }) => find(pattern).length > 0)) {
    report(
      error('no-match', 'ExcludedTables leaves no table to read.', 'Exclude fewer.', {
        property: 'ExcludedTables',
      }),
    );
  }
  return [...chosen.values()].filter(({ table }) => !table.ancestors.some((each) => chosen.has(each)));
}
