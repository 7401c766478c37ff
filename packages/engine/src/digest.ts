import { createHash } from 'node:crypto';

/** A short, stable hash. Fingerprints made with it are stored, so it must not change. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
}
