import type { Catalog } from '@headrace/core';
import { databaseProfileSpec } from './database/connection-spec.ts';
import { databaseReaderSpec } from './database-reader/spec.ts';
import { databaseWriterSpec } from './database-writer/spec.ts';

export {
  type DatabaseAddress,
  endpointOf,
  parseConnectionUrl,
  splitPassword,
} from './database/connection-url.ts';

/** Every adapter's spec. Nothing reachable from here imports a driver, so the browser may load it. */
export const catalog: Catalog = [databaseReaderSpec, databaseWriterSpec, databaseProfileSpec];
