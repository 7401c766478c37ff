import { Button, Menu } from '@mantine/core';
import {
  IconChevronDown,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
  IconRefresh,
} from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../api/client.ts';
import { useEditor } from '../editor/editor-context.ts';
import { notifyFailure } from '../shell/notify.ts';
import { type LiveRun, useLiveRun } from './live-run.ts';
import { AfreshDialog, ConsentDialog } from './run-dialogs.tsx';
import { useLauncher } from './use-launcher.ts';

const WIDTH = 124;

function nextAction(live: LiveRun | null): 'Run' | 'Resume' | 'Stop' | 'Stopping' {
  if (!live || live.snapshot.refused || live.snapshot.state === 'COMPLETED') return 'Run';
  const { state, phase, datasets } = live.snapshot;
  if (state === 'RUNNING') return phase === 'stopping' ? 'Stopping' : 'Stop';
  return datasets.length > 0 && datasets.every(({ work }) => work === 'completed') ? 'Run' : 'Resume';
}

function StopButton({ stopping }: { stopping: boolean }): ReactNode {
  const { flowId } = useEditor().draft;
  const stop = useMutation(trpc.runs.stop.mutationOptions({ onError: notifyFailure }));
  return (
    <Button
      variant="default"
      w={WIDTH}
      flex="none"
      leftSection={<IconPlayerStopFilled size={13} />}
      loading={stopping || stop.isPending}
      onClick={() => stop.mutate({ flowId })}
    >
      Stop
    </Button>
  );
}

export function RunControls(): ReactNode {
  const action = useLiveRun(nextAction) ?? 'Run';
  const { start, starting, question, ask } = useLauncher();
  const dismiss = (): void => ask(undefined);
  if (action === 'Stop' || action === 'Stopping') return <StopButton stopping={action === 'Stopping'} />;
  return (
    <>
      <Button.Group w={WIDTH} flex="none">
        <Button
          flex={1}
          px={0}
          leftSection={<IconPlayerPlayFilled size={13} />}
          loading={starting}
          onClick={() => start({})}
        >
          {action}
        </Button>
        <Menu>
          <Menu.Target>
            <Button px={6} ml={1} aria-label="More ways to run">
              <IconChevronDown size={14} />
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item
              leftSection={<IconRefresh size={14} />}
              onClick={() => ask({ about: 'afresh', alreadyLoaded: false })}
            >
              Run afresh…
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Button.Group>
      {question?.about === 'afresh' && (
        <AfreshDialog
          alreadyLoaded={question.alreadyLoaded}
          onConfirm={() => start({ fresh: true })}
          onClose={dismiss}
        />
      )}
      {question?.about === 'consent' && (
        <ConsentDialog
          consents={question.consents}
          onConfirm={(ids) =>
            start({ ...question.request, consents: [...(question.request.consents ?? []), ...ids] })
          }
          onClose={dismiss}
        />
      )}
    </>
  );
}
