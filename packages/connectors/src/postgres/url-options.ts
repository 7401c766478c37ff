import { didYouMean, fail } from '@headrace/core';

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

const HONOURED = [
  'ssl',
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'currentschema',
  'options',
  'connecttimeout',
  'connect_timeout',
];

/** Parameters that tune the JDBC driver, or name the session, and cannot change what is copied. */
const INERT_OPTIONS = [
  'stringtype',
  'applicationname',
  'application_name',
  'rewritebatchedinserts',
  'preparethreshold',
  'defaultrowfetchsize',
  'tcpkeepalive',
  'logintimeout',
  'sockettimeout',
  'binarytransfer',
  'autosave',
  'preferquerymode',
  'assumeminserverversion',
];

/** `ssl=true` alone means full verification, as it does to the JDBC driver. */
export function sslModeOf(options: Record<string, string>): SslMode {
  const implied = { true: 'verify-full', '': 'verify-full', false: 'disable' }[
    options.ssl?.toLowerCase() ?? '-'
  ];
  const written =
    options.sslmode?.toLowerCase() ?? implied ?? (options.ssl === undefined ? 'prefer' : options.ssl);
  return (
    SSL_MODES.find((mode) => mode === written) ??
    fail(
      'bad-url',
      'The URL has an unknown sslmode.',
      didYouMean(written, SSL_MODES, `Use one of ${SSL_MODES.join(', ')}.`),
    )
  );
}

export function checkPostgresOptions(options: Record<string, string>): string[] {
  for (const key of Object.keys(options)) {
    if (HONOURED.includes(key) || INERT_OPTIONS.includes(key)) continue;
    // Text after an unescaped & in a password lands here, so only plain words are repeated.
    const shown = /^[a-z_]+$/.test(key) && options[key] !== '' ? ` ${key}` : '';
    const otherwise = `Remove it. The parameters are user, password, ${HONOURED.join(', ')}.`;
    fail('bad-url', `The URL has an unknown parameter${shown}.`, didYouMean(key, HONOURED, otherwise));
  }
  sslModeOf(options);
  return Object.keys(options).filter((key) => INERT_OPTIONS.includes(key));
}
