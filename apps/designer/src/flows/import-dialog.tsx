import { fail, LIMITS, type Problem } from '@headrace/core';
import { Button, FileButton, Group, Stack, Textarea } from '@mantine/core';
import { IconFolderOpen } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { openDraft } from '../draft/open-drafts.ts';
import { problemKey } from '../draft/problems.ts';
import { Dialog } from '../shell/dialog.tsx';
import { ProblemNotice } from '../shell/notice.tsx';

async function readTql(file: File): Promise<string> {
  if (file.size > LIMITS.flowBytes) {
    fail(
      'flow-too-large',
      `${file.name} is over ${LIMITS.flowBytes >> 20} MB.`,
      'Split it into several flows.',
    );
  }
  const { decodeTql } = await import('@headrace/tql');
  return decodeTql(new Uint8Array(await file.arrayBuffer()));
}

function withPosition(problem: Problem): Problem {
  const { text } = problem.at;
  return text
    ? { ...problem, message: `Line ${text.line}, column ${text.column}: ${problem.message}` }
    : problem;
}

export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const [, navigate] = useLocation();
  const [text, setText] = useState('');
  const [name, setName] = useState<string>();
  const [problems, setProblems] = useState<Problem[]>([]);
  const onError = (thrown: unknown): void => setProblems([problemOf(thrown)]);

  const opening = useMutation({
    async mutationFn(file: File) {
      setText(await readTql(file));
      setName(file.name.replace(/\.tql$/i, '').slice(0, LIMITS.nameLength));
      setProblems([]);
    },
    onError,
  });

  const importing = useMutation({
    async mutationFn() {
      const result = await api.flows.importTql.mutate({ text, name });
      if (!result.flow) return setProblems(result.problems);
      openDraft(result.flow).report(result.problems);
      navigate(`/flows/${result.flow.id}`);
    },
    onError,
  });

  return (
    <Dialog title="Import TQL" size={720} onClose={onClose} closeOnClickOutside={text === ''}>
      <Stack gap="sm">
        <Textarea
          aria-label="TQL"
          placeholder="Paste an application here, or choose a file."
          data-autofocus
          rows={14}
          wrap="off"
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {problems.length > 0 && (
          <Stack gap={6} mah={170} style={{ overflow: 'auto' }}>
            {problems.map((problem) => (
              <ProblemNotice key={problemKey(problem)} problem={withPosition(problem)} />
            ))}
          </Stack>
        )}
        <Group gap={8}>
          <FileButton
            accept=".tql,.txt,.sql"
            onChange={(file) => file && opening.mutate(file)}
            inputProps={{ 'aria-label': 'TQL file' }}
          >
            {(props) => (
              <Button
                {...props}
                variant="default"
                mr="auto"
                leftSection={<IconFolderOpen size={15} />}
                loading={opening.isPending}
              >
                Choose a file
              </Button>
            )}
          </FileButton>
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button
            disabled={text.trim() === ''}
            loading={importing.isPending}
            onClick={() => importing.mutate()}
          >
            Import
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
