/** The threads' entry point, which stands beside this file in the source and in the bundle. */
export const workerFile = new URL(
  import.meta.url.endsWith('.ts') ? './worker.ts' : './worker.js',
  import.meta.url,
).href;
