import type { FlowNode } from '@headrace/core';
import { ActionIcon, CloseButton, Text, Tooltip } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { deleteNodes } from '../canvas/actions.tsx';
import { KindIcon } from '../canvas/kind-icon.tsx';
import { findNode } from '../draft/nodes.ts';
import { problemKey } from '../draft/problems.ts';
import { specOf } from '../draft/properties.ts';
import { goTo, useDraft, useEditor, useView } from '../editor/editor-context.ts';
import { ProblemNotice } from '../shell/notice.tsx';
import shell from '../shell/shell.module.css';
import { ConnectionTest } from './connection-test.tsx';
import { formSections } from './form-sections.ts';
import { IdentityFields } from './identity-fields.tsx';
import classes from './inspector.module.css';
import { PropertyField } from './property-field.tsx';

function NodeForm({ node }: { node: FlowNode }): ReactNode {
  const profiles = useDraft(
    useShallow(({ document }) => document.nodes.filter(({ kind }) => kind === 'profile')),
  );
  const problems = useDraft((state) => state.problems);
  const sections = formSections(node, profiles);
  const shown = new Set(sections.flatMap(({ fields }) => fields.map(({ name }) => name)));
  const fieldless = problems.filter(({ at }) => at.node === node.id && !shown.has(at.property ?? ''));
  return (
    <div className={shell.scroller}>
      <div className={classes.section}>
        <IdentityFields node={node} />
        {fieldless.map((problem) => (
          <ProblemNotice key={problemKey(problem)} problem={problem} />
        ))}
      </div>
      {sections.map(({ title, fields, connects }) => (
        <section key={title} className={classes.section} aria-label={title}>
          <Text component="h3" fw={600}>
            {title}
          </Text>
          {fields.map((field) => (
            <PropertyField key={field.name} node={node} {...field} />
          ))}
          {connects && <ConnectionTest node={node} fields={fields} />}
        </section>
      ))}
    </div>
  );
}

export function Inspector(): ReactNode {
  const editor = useEditor();
  const id = useView(({ selectedNodes }) => (selectedNodes.length === 1 ? selectedNodes[0] : undefined));
  const node = useDraft(({ document }) => findNode(document, id));
  if (!node) return null;
  return (
    <aside className={classes.inspector} aria-label="Inspector">
      <div className={classes.header}>
        <KindIcon kind={node.kind} size={26} />
        <Text component="h2" fw={600} flex={1} truncate>
          {specOf(node)?.label ?? node.adapter}
        </Text>
        <Tooltip label="Delete the component">
          <ActionIcon aria-label="Delete the component" onClick={() => deleteNodes(editor, [node.id])}>
            <IconTrash size={15} />
          </ActionIcon>
        </Tooltip>
        <CloseButton aria-label="Close the inspector" iconSize={17} onClick={() => goTo(editor.view, {})} />
      </div>
      <NodeForm key={node.id} node={node} />
    </aside>
  );
}
