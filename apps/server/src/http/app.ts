import { error, toProblem } from '@headrace/core';
import { createExpressMiddleware } from '@trpc/server/adapters/express';
import express, { type ErrorRequestHandler, type Express, type Response } from 'express';
import { BODY_BYTES, problemOf } from '../api/errors.ts';
import { appRouter } from '../api/router.ts';
import type { Context } from '../api/trpc.ts';
import { designerFiles } from './designer.ts';
import { ownApiCalls, ownHostAndOrigin, refuse } from './guards.ts';
import { neverCached, securityHeaders } from './headers.ts';

function notFound(response: Response): void {
  refuse(
    response,
    'NOT_FOUND',
    error('not-found', 'There is nothing at this address.', 'Check the address.'),
  );
}

export function createApp(context: Context, designerDirectory: string | undefined): Express {
  const api = createExpressMiddleware({
    router: appRouter,
    createContext: () => context,
    maxBodySize: BODY_BYTES,
    onError({ error: failure, req }) {
      const problem = problemOf(failure);
      if (problem.next === 'bug' && !req.socket.destroyed) context.report(problem);
    },
  });
  // Express's own handler would send a stack.
  const lastResort: ErrorRequestHandler = (thrown, _request, response, _next) => {
    if (response.headersSent) response.destroy();
    else if (thrown.status < 500) notFound(response);
    else refuse(response, 'INTERNAL_SERVER_ERROR', toProblem(thrown));
  };

  const app = express().disable('x-powered-by').use(securityHeaders, ownHostAndOrigin);
  app.use('/trpc', neverCached, ownApiCalls, api);
  if (designerDirectory !== undefined) app.use(designerFiles(designerDirectory));
  return app.use((_request, response) => notFound(response)).use(lastResort);
}
