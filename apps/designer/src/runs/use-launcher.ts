import { type Consent, hasErrors, type RunSnapshot } from '@headrace/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { useEditor } from '../editor/editor-context.ts';
import { notifyFailure } from '../shell/notify.ts';
import { useLiveRun } from './live-run.ts';

interface RunRequest {
  fresh?: boolean;
  consents?: string[];
}

/** What the user is being asked. */
export type Question =
  | { about: 'consent'; consents: Consent[]; request: RunRequest }
  | { about: 'afresh'; alreadyLoaded: boolean };

interface Launcher {
  start(request: RunRequest): void;
  /** From the click until the subscription shows the run. */
  starting: boolean;
  question: Question | undefined;
  ask(question: Question | undefined): void;
}

/** Starts runs, and follows up on those that end without loading. */
export function useLauncher(): Launcher {
  const { draft, view } = useEditor();
  const { flowId } = draft;
  const [path, navigate] = useLocation();
  const [question, ask] = useState<Question>();

  function showProblems(): void {
    view.setState({ dock: 'problems' });
    if (path !== '/') navigate(`~/flows/${flowId}`);
  }

  const launch = useMutation({
    async mutationFn(request: RunRequest): Promise<string | null> {
      await draft.flush();
      draft.report([]);
      // The server has the last word, since the browser cannot see what variables hold.
      if (hasErrors(draft.store.getState().problems)) {
        const { problems } = await api.flows.check.mutate({ id: flowId, offline: true });
        draft.report(problems);
        if (hasErrors(problems)) return null;
      }
      return (await api.runs.start.mutate({ flowId, ...request })).id;
    },
    onSuccess(runId) {
      if (runId === null) return showProblems();
      view.setState({ dock: 'run', selectedNodes: [] });
      if (path.startsWith('/runs/')) navigate('/runs');
    },
    onError(thrown) {
      const problem = problemOf(thrown);
      if (problem.at.node === undefined) return notifyFailure(thrown);
      draft.report([problem]);
      showProblems();
    },
  });

  const before = useLiveRun((live) => live?.runId ?? null);
  const [previousRunId, setPreviousRunId] = useState<string | null>();
  const ended = useLiveRun((live) =>
    live && live.runId === launch.data && live.snapshot.state !== 'RUNNING' ? live.snapshot : null,
  );

  const followUp = useEffectEvent(({ problems, refused, consents, alreadyLoaded }: RunSnapshot) => {
    const request = launch.variables ?? {};
    launch.reset();
    if (refused && consents.length > 0) return ask({ about: 'consent', consents, request });
    if (alreadyLoaded) return ask({ about: 'afresh', alreadyLoaded });
    draft.report(problems);
    if (refused) showProblems();
  });
  useEffect(() => {
    if (ended) followUp(ended);
  }, [ended]);

  return {
    start(request) {
      ask(undefined);
      setPreviousRunId(before);
      launch.mutate(request);
    },
    starting: launch.isPending || (Boolean(launch.data) && before === previousRunId),
    question,
    ask,
  };
}
