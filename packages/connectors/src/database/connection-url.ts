import { fail } from '@headrace/core';
import { checkPostgresOptions } from '../postgres/url-options.ts';

export type DatabaseKind = 'postgres';

export interface DatabaseAddress {
  kind: DatabaseKind;
  host: string;
  port: number;
  database?: string;
  user?: string;
  password?: string;
  /** The URL's other parameters, with keys in lower case. */
  options: Record<string, string>;
  /** The keys among them that change nothing. */
  inert: string[];
}

interface UrlForm {
  kind: DatabaseKind;
  label: string;
  schemes: RegExp;
  port: number;
  example: string;
  /** Throws on a bad parameter, and returns those that have no effect. */
  checkOptions(options: Record<string, string>): string[];
}

const URL_FORMS: readonly UrlForm[] = [
  {
    kind: 'postgres',
    label: 'PostgreSQL',
    schemes: /^(jdbc:)?postgres(ql)?:/i,
    port: 5432,
    example: 'jdbc:postgresql://host:5432/database or postgres://host:5432/database',
    checkOptions: checkPostgresOptions,
  },
];

/** The user information runs to the last `@`, since people leave `@`, `/` and `#` in passwords. */
const AUTHORITY =
  /^\/\/(?:([^:/?]*)(?::((?:(?![?&]\w+=).){0,4096}))?@)?(\[[\da-f:.]+\]|[\w.-]*)(?::(\d{1,5}))?(?:\/([^?]*))?(?:\?(.*))?$/is;

/** An `&` that no parameter follows is part of a value, most likely of a password. */
const NEXT_PARAMETER = /&(?=\w+=|ssl(?:&|$)|$)/i;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function parts(url: string): { form: UrlForm; match: string[] } {
  const text = url.trim();
  const form = URL_FORMS.find((each) => each.schemes.test(text));
  if (!form) {
    fail(
      'unsupported-database',
      'The URL is not of a database that Headrace supports.',
      URL_FORMS.map((each) => `For ${each.label}, write ${each.example}.`).join(' '),
    );
  }
  const rest = text.replace(form.schemes, '');
  const match = AUTHORITY.exec(/^[\w-]+(\?|$)/.test(rest) ? `///${rest}` : rest);
  if (!match || Number(match[4] ?? 1) > 65_535) {
    fail('bad-url', 'The URL cannot be read.', `Write ${form.example}, with one host.`);
  }
  return { form, match };
}

/** Throws a ProblemError that never repeats the URL, which may hold a password. */
export function parseConnectionUrl(url: string): DatabaseAddress {
  const { form, match } = parts(url);
  const [, urlUser, urlPassword, host, port, database, query = ''] = match;
  const pairs = query.split(NEXT_PARAMETER).filter((pair) => pair !== '');
  const { user, password, ...options }: Record<string, string> = Object.fromEntries(
    pairs.map((pair) => {
      const [key = '', ...value] = pair.split('=');
      return [key.toLowerCase(), decoded(value.join('='))];
    }),
  );
  return {
    kind: form.kind,
    host: (host || 'localhost').replace(/^\[|\]$/g, '').toLowerCase(),
    port: port ? Number(port) : form.port,
    database: database ? decoded(database) : undefined,
    user: user ?? (urlUser ? decoded(urlUser) : undefined),
    password: password ?? (urlPassword ? decoded(urlPassword) : undefined),
    options,
    inert: form.checkOptions(options),
  };
}

/** The server that a password typed beside this URL is for. Nothing else in a URL can redirect it. */
export function endpointOf({ host, port }: Pick<DatabaseAddress, 'host' | 'port'>): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Takes a password out of a URL. It works on URLs that are otherwise wrong, too. */
export function splitPassword(url: string): { url: string; password?: string } {
  let password: string | undefined;
  const rest = url
    .replace(/(\/\/[^:/?]*):((?:(?![?&]\w+=).){0,4096})@/s, (_, before: string, secret: string) => {
      password = decoded(secret);
      return `${before}@`;
    })
    .replace(
      new RegExp(`([?&;])password=(.*?)(${NEXT_PARAMETER.source}|$)`, 'gis'),
      (_, lead: string, secret: string, more: string) => {
        password = decoded(secret);
        return more ? lead : '';
      },
    );
  return password ? { url: rest, password } : { url: rest };
}
