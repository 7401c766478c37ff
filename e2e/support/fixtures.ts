import { createDatabase, startPostgres, type TestDatabase, type TestPostgres } from '@headrace/testkit';
import { test as base, expect } from '@playwright/test';
import { Designer } from './designer.ts';
import { type Headrace, startHeadrace } from './server.ts';

interface TestFixtures {
  source: TestDatabase;
  target: TestDatabase;
  designer: Designer;
  /** The console errors that the test brings about on purpose. Any other fails it. */
  expectedErrors: RegExp[];
}

interface WorkerFixtures {
  postgres: TestPostgres;
  headrace: Headrace;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  postgres: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startPostgres();
      await use(server);
      await server.stop();
    },
    { scope: 'worker' },
  ],
  headrace: [
    // Naming PostgreSQL makes it outlive the runs that use it.
    async ({ postgres: _ }, use) => {
      const server = await startHeadrace();
      await use(server);
      await server.close();
    },
    { scope: 'worker' },
  ],
  source: async ({ postgres }, use) => use(await createDatabase(postgres)),
  target: async ({ postgres }, use) => use(await createDatabase(postgres)),
  baseURL: ({ headrace }, use) => use(headrace.url),
  expectedErrors: async ({ page: _ }, use) => use([]),

  async designer({ page, headrace, expectedErrors }, use) {
    const errors: string[] = [];
    const foreign: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== headrace.url && foreign.push(request.url()),
    );
    await use(new Designer(page));
    expect(errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)))).toEqual([]);
    expect(foreign).toEqual([]);
  },
});

export { expect };
