import { fail } from '../problem.ts';
import { didYouMean } from '../suggest.ts';

export interface RetryPolicy {
  initialDelayMs: number;
  multiplier: number;
  maxDelayMs: number;
  /** Tries after the first. */
  maxRetries: number;
  /** No retry starts later than this after the first failure. */
  totalTimeoutMs?: number;
  connectTimeoutMs: number;
}

export const DEFAULT_RETRY_POLICY: RetryPolicy = {
  initialDelayMs: 1000,
  multiplier: 2,
  maxDelayMs: 30_000,
  maxRetries: 7,
  connectTimeoutMs: 30_000,
};

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_MS = 24 * 24 * 3_600_000;
const FORM =
  'Write retryInterval=30, maxRetries=3, or initialRetryDelay=10s, retryDelayMultiplier=2, maxRetryDelay=1m, maxAttempts=5, totalTimeout=10m.';

function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h)?$/.exec(text.toLowerCase()) ?? [];
  if (amount === undefined) fail('bad-value', `"${text}" is not a duration.`, 'Write 500ms, 30s, 5m or 1h.');
  return Math.min(Number(amount) * (UNIT_MS[unit] ?? 1), LONGEST_MS);
}

function atLeast(least: number, text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) >= least) return Number(text);
  return fail('bad-value', `"${text}" is not a number of ${least} or more.`, FORM);
}

const KEYS: Record<string, (text: string) => Partial<RetryPolicy>> = {
  retryInterval: (text) => ({ initialDelayMs: duration(text), multiplier: 1 }),
  maxRetries: (text) => ({ maxRetries: atLeast(0, text) }),
  timeOut: (text) => ({ connectTimeoutMs: duration(text) }),
  initialRetryDelay: (text) => ({ initialDelayMs: duration(text) }),
  retryDelayMultiplier: (text) => ({ multiplier: atLeast(1, text) }),
  maxRetryDelay: (text) => ({ maxDelayMs: duration(text) }),
  maxAttempts: (text) => ({ maxRetries: atLeast(1, text) - 1 }),
  totalTimeout: (text) => ({ totalTimeoutMs: duration(text) }),
};

export function parseRetryPolicy(text: string): RetryPolicy {
  const given: Partial<RetryPolicy> = {};
  for (const setting of text.split(/[,;]/).filter((part) => part.trim() !== '')) {
    const [key = '', value = ''] = setting.split(/[=:]/).map((part) => part.trim());
    const read = Object.entries(KEYS).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
    if (!read) fail('bad-value', `${key} is not a retry setting.`, didYouMean(key, Object.keys(KEYS), FORM));
    Object.assign(given, read(value));
  }
  const maxDelayMs = Math.max(DEFAULT_RETRY_POLICY.maxDelayMs, given.initialDelayMs ?? 0);
  return { ...DEFAULT_RETRY_POLICY, maxDelayMs, ...given };
}

/** How long to wait after the given number of failures, or undefined when the policy is spent. */
export function retryDelay(policy: RetryPolicy, failures: number, elapsedMs: number): number | undefined {
  const delay = Math.min(policy.initialDelayMs * policy.multiplier ** (failures - 1), policy.maxDelayMs);
  const inTime = elapsedMs + delay <= (policy.totalTimeoutMs ?? Number.POSITIVE_INFINITY);
  return failures <= policy.maxRetries && inTime ? delay : undefined;
}
