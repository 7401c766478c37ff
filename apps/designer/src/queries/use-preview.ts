import type { Preview, Problem } from '@headrace/core';
import { useEffect, useRef, useState } from 'react';
import { api } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { useEditor } from '../editor/editor-context.ts';

export type PreviewOutcome = { sql: string } & (
  | { state: 'running' | 'cancelled' }
  | { state: 'done'; preview: Preview }
  | { state: 'failed'; problem: Problem }
);

interface PreviewControls {
  outcome: PreviewOutcome | undefined;
  start(sql: string): void;
  cancel(): void;
}

/** One preview at a time. Aborting its request makes the server cancel the database's query. */
export function usePreview(nodeId: string): PreviewControls {
  const { draft } = useEditor();
  const [outcome, setOutcome] = useState<PreviewOutcome>();
  const request = useRef<AbortController>(undefined);
  useEffect(() => () => request.current?.abort(), []);

  async function start(sql: string): Promise<void> {
    if (sql.trim() === '') return;
    request.current?.abort();
    request.current = new AbortController();
    const { signal } = request.current;
    setOutcome({ sql, state: 'running' });
    try {
      await draft.flush();
      const preview = await api.queries.preview.mutate({ flowId: draft.flowId, nodeId, sql }, { signal });
      if (!signal.aborted) setOutcome({ sql, state: 'done', preview });
    } catch (thrown) {
      if (!signal.aborted) setOutcome({ sql, state: 'failed', problem: problemOf(thrown) });
    }
  }

  function cancel(): void {
    request.current?.abort();
    setOutcome((current) => current && { sql: current.sql, state: 'cancelled' });
  }

  return { outcome, start, cancel };
}
