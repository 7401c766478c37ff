import { Box, Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { Notice, ProblemNotice } from '../shell/notice.tsx';
import { notifyFailure } from '../shell/notify.ts';
import { useDraft, useEditor } from './editor-context.ts';

function Conflict(): ReactNode {
  const { draft } = useEditor();
  const settle = useMutation({
    async mutationFn(keep: 'mine' | 'theirs') {
      const theirs = await api.flows.get.query({ id: draft.flowId });
      if (keep === 'theirs') draft.replace(theirs);
      else await draft.overwrite(theirs.revision);
    },
    onError: notifyFailure,
  });
  return (
    <Notice
      tone="warn"
      message="This flow was changed elsewhere, so your edits here are not saved."
      detail="Choose the version to keep."
    >
      <Button variant="default" disabled={settle.isPending} onClick={() => settle.mutate('theirs')}>
        Load the other version
      </Button>
      <Button variant="default" disabled={settle.isPending} onClick={() => settle.mutate('mine')}>
        Keep my version
      </Button>
    </Notice>
  );
}

/** Whatever stands between the page and the server. */
export function Banners({ connected }: { connected: boolean }): ReactNode {
  const failure = useDraft((state) => state.failure);
  if (connected && !failure) return null;
  return (
    <Box p={8} bg="var(--surface)" style={{ borderBottom: '1px solid var(--line)' }}>
      {failure?.conflict ? (
        <Conflict />
      ) : failure && failure.problem.next !== 'retry' ? (
        <ProblemNotice problem={failure.problem} />
      ) : (
        <Notice
          tone="warn"
          message="The Headrace server does not answer. Reconnecting…"
          detail="Progress may be out of date. Your edits are saved as soon as it is back."
        />
      )}
    </Box>
  );
}
