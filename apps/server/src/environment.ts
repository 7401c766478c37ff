import type { Environment } from '@headrace/core';

const nameFor = (name: string): string => `HEADRACE_VAR_${name}`;

/** The prefix keeps a flow from reading out the rest of the server's environment. */
export const serverEnvironment: Environment = { nameFor, get: (name) => process.env[nameFor(name)] };
