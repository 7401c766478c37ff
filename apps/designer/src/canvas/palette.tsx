import { catalog } from '@headrace/connectors/catalog';
import type { AdapterSpec, NodeKind } from '@headrace/core';
import { Text, Tooltip, UnstyledButton } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { useEditor } from '../editor/editor-context.ts';
import { addNode } from './actions.tsx';
import classes from './canvas.module.css';
import { KindIcon } from './kind-icon.tsx';

/** The drag data that carries an adapter's name to the canvas. */
export const ADAPTER_DRAG_TYPE = 'application/x-headrace-adapter';

const HEADINGS: Record<NodeKind, string> = { source: 'Sources', target: 'Targets', profile: 'Profiles' };

function PaletteItem({ spec }: { spec: AdapterSpec }): ReactNode {
  const editor = useEditor();
  return (
    <Tooltip label={spec.description} position="right" openDelay={700}>
      <UnstyledButton
        className={classes.paletteItem}
        aria-label={`Add ${spec.label}`}
        draggable
        onDragStart={({ dataTransfer }) => dataTransfer.setData(ADAPTER_DRAG_TYPE, spec.name)}
        onClick={() => addNode(editor, spec)}
      >
        <KindIcon kind={spec.kind} size={26} />
        {spec.label}
      </UnstyledButton>
    </Tooltip>
  );
}

export function Palette(): ReactNode {
  return (
    <aside className={classes.palette} aria-label="Palette">
      {[...Map.groupBy(catalog, (spec) => spec.kind)].map(([kind, specs]) => (
        <Fragment key={kind}>
          <Text component="h2" size="xs" c="dimmed" fw={500} mt={10} px={4}>
            {HEADINGS[kind]}
          </Text>
          {specs.map((spec) => (
            <PaletteItem key={spec.name} spec={spec} />
          ))}
        </Fragment>
      ))}
      <Text size="xs" c="dimmed" mt="auto" px={4}>
        Drag one to the canvas, or click to add it.
      </Text>
    </aside>
  );
}
