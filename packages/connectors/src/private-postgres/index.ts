export { findPostgresPrograms, type PostgresPrograms } from './programs.ts';
export { type PrivatePostgres, type PrivatePostgresOptions, startPrivatePostgres } from './start.ts';
