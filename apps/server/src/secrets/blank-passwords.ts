import { variableName } from '@headrace/core';

const NAME = String.raw`(?:passw(?:or)?d|pwd|secret|token|_pass|_pw|\bpw)(?:_(?!encrypted)\w{1,40})?`;

/** `Password: 'x'`, `"password": "x"` and `db_pass = '''x'''`. */
const QUOTED = new RegExp(
  String.raw`(${NAME}["']?\s{0,20}[:=]\s{0,20}('''|'|"))((?:(?!\2)[^\\\n]|\\.){1,2000})(?=\2)`,
  'gi',
);

/** `password=x`, as libpq and ODBC write it. */
const ASSIGNED = new RegExp(String.raw`(${NAME}(?:=| = ))([^\s;&'"]+)`, 'gi');

/** `password: x`. The last group is set where more words follow, as in prose. */
const LABELED = new RegExp(String.raw`(${NAME}: ?)([^\s'"]+)(?=( +(?!\*/)\S)|)`, 'gi');

/** `user:x@host/database` whatever stands before it, and Oracle's `thin:user/x@host`. */
const BEFORE_HOST = /(?<=\w:)(?!\/\/)[^\s'":]{1,500}(?=@[\w.-]{1,255}[:/])|(?<=thin:)[^\s'":]{1,500}(?=@)/gi;

/** Puts `mask` in place of what looks like a password in text that nothing can connect with. */
export function blankPasswords(text: string, mask: string): string {
  const masked = (value: string): string => (variableName(value) === undefined ? mask : value);
  return text
    .replace(QUOTED, (_, lead: string, _quote: string, value: string) => lead + masked(value))
    .replace(ASSIGNED, (_, lead: string, value: string) => lead + masked(value))
    .replace(LABELED, (whole, lead: string, value: string, prose?: string) =>
      prose ? whole : lead + masked(value),
    )
    .replace(BEFORE_HOST, mask);
}
