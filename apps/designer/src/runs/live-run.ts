import type { RunSnapshot } from '@headrace/core';
import { useDocumentVisibility } from '@mantine/hooks';
import { queryOptions, skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api, queryClient, trpc } from '../api/client.ts';
import { failedWith } from '../api/failure.ts';
import { useEditor } from '../editor/editor-context.ts';

const RECONNECT_MS = 1500;

export interface LiveRun {
  runId: string;
  snapshot: RunSnapshot;
}

/** The subscription fills this entry. Parts that did not change keep their identity. */
function liveRunQuery(flowId: string) {
  return queryOptions<LiveRun | null>({ queryKey: ['live-run', flowId], queryFn: skipToken, gcTime: 0 });
}

function receive(flowId: string, live: LiveRun | null): void {
  const { queryKey } = liveRunQuery(flowId);
  const before = queryClient.getQueryData(queryKey);
  queryClient.setQueryData(queryKey, live);
  if (before?.runId !== live?.runId || before?.snapshot.state !== live?.snapshot.state) {
    void queryClient.invalidateQueries(trpc.runs.list.queryFilter({ flowId }));
  }
}

/** Follows the flow's latest run, across restarts of the server. Returns false while the server is away. */
export function useRunWatch(flowId: string): boolean {
  const [connected, setConnected] = useState(true);
  // A browser opens only six connections to a server, so hidden tabs give theirs up.
  const visible = useDocumentVisibility() === 'visible';

  useEffect(() => {
    if (!visible) return;
    let subscription: { unsubscribe(): void };
    let timer: ReturnType<typeof setTimeout> | undefined;

    function reconnect(): void {
      setConnected(false);
      clearTimeout(timer);
      timer = setTimeout(() => {
        subscription.unsubscribe();
        subscribe();
      }, RECONNECT_MS);
    }

    function subscribe(): void {
      subscription = api.runs.watch.subscribe(
        { flowId },
        {
          onData(live) {
            clearTimeout(timer);
            setConnected(true);
            receive(flowId, live);
          },
          onConnectionStateChange: ({ error }) => error && reconnect(),
          onError(thrown) {
            if (failedWith(thrown, 'NOT_FOUND'))
              void queryClient.resetQueries(trpc.flows.get.queryFilter({ id: flowId }));
            else reconnect();
          },
          onComplete: reconnect,
        },
      );
    }

    subscribe();
    return () => {
      subscription.unsubscribe();
      clearTimeout(timer);
    };
  }, [flowId, visible]);

  return connected;
}

/** A slice of the latest run, which is null if there was none. Undefined until the server has said. */
export function useLiveRun<Slice>(select: (live: LiveRun | null) => Slice): Slice | undefined {
  return useQuery({ ...liveRunQuery(useEditor().draft.flowId), select }).data;
}
