import { DEFAULT_RETRY_POLICY, type RetryPolicy } from '@headrace/core';
import { type DatabaseAddress, parseConnectionUrl } from './connection-url.ts';

export interface ConnectionSettings {
  ConnectionURL: string;
  Username: string | undefined;
  Password: string | undefined;
  ConnectionRetryPolicy: RetryPolicy | undefined;
}

export interface Login extends DatabaseAddress {
  /** How long connecting may take, and how long a silent connection goes unquestioned. */
  timeoutMs: number;
}

export function loginOf(settings: ConnectionSettings): Login {
  const address = parseConnectionUrl(settings.ConnectionURL);
  return {
    ...address,
    user: settings.Username ?? address.user,
    password: settings.Password ?? address.password,
    timeoutMs: (settings.ConnectionRetryPolicy ?? DEFAULT_RETRY_POLICY).connectTimeoutMs,
  };
}
