import type { NamePart, NamePattern } from '../names.ts';
import { Scanner } from './scanner.ts';

export interface TableEntry {
  pattern: NamePattern;
  keyColumns?: NamePart[];
}

const FORM =
  'Write names such as public.orders; sales.%, with ";" between them and double quotes around odd ones.';

/** Throws a ProblemError on bad syntax. */
export function parseTableList(text: string): TableEntry[] {
  const scanner = new Scanner(text, FORM);
  return scanner.entries(() => {
    const pattern = scanner.name();
    const keyColumns = scanner.keyColumns();
    return keyColumns ? { pattern, keyColumns } : { pattern };
  });
}
