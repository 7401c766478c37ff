import { ProblemError, type Remark } from '@headrace/core';
import { SourceText } from './source-text.ts';
import { readStatements } from './statements.ts';
import type { StatementSyntax } from './syntax.ts';

/*
 * A document may come from anywhere, and text that it keeps verbatim must not become behaviour when
 * printed. Whatever is not what it claims to be is commented out.
 */

function isOneStatement(text: string, kind: StatementSyntax['kind']): boolean {
  const source = new SourceText(text);
  let sound = true;
  try {
    const [first] = readStatements(source, () => {
      sound = false;
    }).statements;
    return sound && first?.syntax.kind === kind && first.end === source.text.length - 1;
  } catch (thrown) {
    if (thrown instanceof ProblemError) return false;
    throw thrown;
  }
}

function isComment(text: string): boolean {
  if (text.startsWith('/*')) return text.indexOf('*/', 2) === text.length - 2;
  return /^(--|##)[^\r\n]*$/.test(text);
}

export function printComment(text: string): string {
  return isComment(text)
    ? text
    : text
        .split(/[\r\n]/)
        .map((line) => `-- ${line}`)
        .join('\n');
}

export function printRemark(remark: Remark): string {
  return !isComment(remark) && isOneStatement(remark, 'inert') ? remark : printComment(remark);
}

/** With the space that parts them from the application's name. */
export function printClauses(clauses: string | undefined): string {
  if (!clauses) return '';
  return isOneStatement(`CREATE APPLICATION a ${clauses};`, 'application')
    ? ` ${clauses}`
    : ` ${printComment(clauses)}\n`;
}
