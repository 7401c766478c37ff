import { z } from 'zod';
import { watchRuns } from '../runs/watch.ts';
import { id, procedure, router } from './trpc.ts';

/** Refuses a flow that does not exist. */
const ofFlow = procedure.input(z.object({ flowId: id })).use(async ({ ctx, input, next }) => {
  await ctx.store.flows.get(input.flowId);
  return next();
});

export const runsRouter = router({
  start: ofFlow
    .input(z.object({ fresh: z.boolean().optional(), consents: z.array(z.string()).optional() }))
    .mutation(async ({ ctx, input }) => ({ id: await ctx.runner.start(input.flowId, input) })),

  stop: ofFlow.mutation(({ ctx, input }) => ctx.runner.stop(input.flowId)),

  list: ofFlow.query(({ ctx, input }) => ctx.runner.list(input.flowId)),

  get: procedure.input(z.object({ id })).query(({ ctx, input }) => ctx.runner.get(input.id)),

  watch: ofFlow.subscription(({ ctx, input, signal }) => watchRuns(ctx.runner, input.flowId, signal)),
});
