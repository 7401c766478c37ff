import { type Catalog, findAdapter, type Place, propertyName } from '@headrace/core';
import { writtenOffset } from './strings.ts';
import { type ComponentSyntax, type EntrySyntax, textOf, type ValueSyntax } from './syntax.ts';
import { Quoted } from './tokens.ts';

function findEntry(
  entries: EntrySyntax[],
  name: string,
  spell = (key: string): string => key,
): EntrySyntax | undefined {
  return entries.findLast(({ key }) => spell(textOf(key)).toLowerCase() === name.toLowerCase());
}

function insideString(
  { first }: ValueSyntax,
  offset: number | undefined,
  inJson: boolean,
): number | undefined {
  if (offset === undefined || first.tokenType !== Quoted) return undefined;
  return first.startOffset + writtenOffset(first.image, offset, inJson);
}

/** Of two queries with one identifier, the later is the one at fault. */
function insideQueries(
  queries: ValueSyntax[],
  identifier: string,
  offset: number | undefined,
): number | undefined {
  for (const query of queries.toReversed()) {
    const fields = query.kind === 'object' ? query.entries : [];
    const label = findEntry(fields, 'QueryIdentifier');
    if (!label || textOf(label.value.first, true).trim().toUpperCase() !== identifier.toUpperCase()) continue;
    const sql = findEntry(fields, 'Query');
    return (sql && insideString(sql.value, offset, true)) ?? label.key.startOffset;
  }
  return undefined;
}

/** The offset in the text that comes nearest to a place within a component. */
export function offsetOf(component: ComponentSyntax, place: Place, catalog: Catalog): number {
  const spec = findAdapter(catalog, textOf(component.adapter));
  const spell = (key: string): string => (spec && propertyName(spec, key)) ?? key;
  const entry =
    place.property === undefined ? undefined : findEntry(component.entries, place.property, spell);
  const { query, offset } = place;
  if (query !== undefined) {
    for (const { value } of entry ? [entry] : component.entries) {
      const found = value.kind === 'list' ? insideQueries(value.items, query, offset) : undefined;
      if (found !== undefined) return found;
    }
  }
  if (!entry) return component.name.startOffset;
  // An offset counts within one query, which says nothing about a whole list written as a string.
  const isQueryList = spec?.properties[spell(textOf(entry.key))]?.kind === 'query-list';
  return insideString(entry.value, isQueryList ? undefined : offset, false) ?? entry.key.startOffset;
}
