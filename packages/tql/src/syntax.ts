import type { Json, NodeKind } from '@headrace/core';
import { type IToken, tokenMatcher } from 'chevrotain';
import { readString } from './strings.ts';
import { Numeral, Quoted } from './tokens.ts';

/** `first` is the opening bracket, or the whole of a plain value. */
export type ValueSyntax =
  | { kind: 'plain'; first: IToken }
  | { kind: 'list'; first: IToken; items: ValueSyntax[] }
  | { kind: 'object'; first: IToken; entries: EntrySyntax[] };

export interface EntrySyntax {
  key: IToken;
  value: ValueSyntax;
  last: IToken;
}

export interface ComponentSyntax {
  kind: NodeKind;
  name: IToken;
  adapter: IToken;
  version?: IToken;
  entries: EntrySyntax[];
  stream?: IToken;
}

export type StatementSyntax =
  | ComponentSyntax
  | { kind: 'application'; name: IToken; clauses: IToken[] }
  | { kind: 'block'; name: IToken }
  | { kind: 'end'; of: IToken; name?: IToken }
  | { kind: 'variable'; name: IToken; value: IToken }
  | { kind: 'inert'; keyword: IToken; rest: IToken[] };

/** A word or number as written, or the value of a string. */
export function textOf(token: IToken, inJson = false): string {
  return tokenMatcher(token, Quoted) ? readString(token.image, inJson) : token.image;
}

const CONSTANTS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Digits that a number would not keep, such as those of 007 or of a 64-bit integer, stay text. */
export function jsonOf(value: ValueSyntax, inJson = false): Json {
  if (value.kind === 'list') return value.items.map((item) => jsonOf(item, true));
  if (value.kind === 'object') {
    return Object.fromEntries(
      value.entries.map((entry) => [textOf(entry.key, true), jsonOf(entry.value, true)]),
    );
  }
  const { image } = value.first;
  if (tokenMatcher(value.first, Numeral)) return String(Number(image)) === image ? Number(image) : image;
  const constant = CONSTANTS.get(image.toLowerCase());
  return constant === undefined ? textOf(value.first, inJson) : constant;
}

export function withoutNamespace(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}
