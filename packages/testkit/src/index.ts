export * from './database.ts';
export * from './postgres-server.ts';
export * from './table-checksum.ts';
