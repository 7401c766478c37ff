import { emptyDocument } from '@headrace/core';
import { Box, Button, Container, Group, Paper, Title } from '@mantine/core';
import { useDisclosure, useDocumentTitle } from '@mantine/hooks';
import { IconFileImport, IconPlus, IconRoute } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api, trpc } from '../api/client.ts';
import { problemOf } from '../api/failure.ts';
import { ProblemNotice } from '../shell/notice.tsx';
import { Blank, Failed, Waiting } from '../shell/page-states.tsx';
import shell from '../shell/shell.module.css';
import { TopBar } from '../shell/top-bar.tsx';
import { FlowTable } from './flow-table.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { NameDialog } from './name-dialog.tsx';

const REFRESH_MS = 2000;

function Flows(): ReactNode {
  const { data, error, refetch } = useQuery(
    trpc.flows.list.queryOptions(undefined, { refetchInterval: REFRESH_MS }),
  );
  const filled = data !== undefined && data.length > 0;
  return (
    <>
      {data && error && (
        <Box mb="sm">
          <ProblemNotice problem={problemOf(error)} />
        </Box>
      )}
      <Paper
        withBorder
        radius={10}
        display="flex"
        mih={filled ? 0 : 280}
        style={{ overflow: 'hidden', borderColor: 'var(--line)' }}
      >
        {filled && <FlowTable flows={data} />}
        {data && !filled && (
          <Blank
            icon={IconRoute}
            title="No flows yet"
            description="A flow copies tables from one database to another. Make a new one, or import a TQL file."
          />
        )}
        {!data &&
          (error ? (
            <Failed problem={problemOf(error)} onRetry={refetch} />
          ) : (
            <Waiting label="Fetching the flows…" />
          ))}
      </Paper>
    </>
  );
}

export function FlowListPage(): ReactNode {
  useDocumentTitle('Flows · Headrace');
  const [, navigate] = useLocation();
  const [naming, nameDialog] = useDisclosure();
  const [importing, importDialog] = useDisclosure();

  async function create(name: string): Promise<void> {
    const { id } = await api.flows.create.mutate({ document: emptyDocument(name) });
    navigate(`/flows/${id}`);
  }

  return (
    <>
      <TopBar />
      <main className={shell.scroller}>
        <Container size={1000} py={32}>
          <Group gap={8} mb="md">
            <Title order={1} fz="xl" mr="auto">
              Flows
            </Title>
            <Button variant="default" leftSection={<IconFileImport size={15} />} onClick={importDialog.open}>
              Import TQL
            </Button>
            <Button leftSection={<IconPlus size={15} />} onClick={nameDialog.open}>
              New flow
            </Button>
          </Group>
          <Flows />
        </Container>
      </main>
      {naming && (
        <NameDialog
          title="New flow"
          action="Create"
          name="Untitled flow"
          onSubmit={create}
          onClose={nameDialog.close}
        />
      )}
      {importing && <ImportDialog onClose={importDialog.close} />}
    </>
  );
}
