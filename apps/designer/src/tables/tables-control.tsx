import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconTable } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { readProperty, specOf, textOf } from '../draft/properties.ts';
import { CodeControl, type ControlProps } from '../inspector/controls.tsx';
import classes from '../inspector/inspector.module.css';
import { TablePicker } from './table-picker.tsx';

const EXCLUDED = 'ExcludedTables';

/** A table list as text. A reader can also pick it from its database. */
export function TablesControl(props: ControlProps): ReactNode {
  const { node, property, value, onChange } = props;
  const [picking, picker] = useDisclosure();
  const title = `Pick ${property.label.toLowerCase()}`;
  const isExclusion = property === specOf(node)?.properties[EXCLUDED];
  return (
    <>
      <CodeControl {...props} />
      {node.kind === 'source' && (
        <Button
          className={classes.corner}
          variant="subtle"
          c="var(--accent)"
          fw={500}
          size="compact-xs"
          leftSection={<IconTable size={13} />}
          onClick={picker.open}
        >
          {title}
        </Button>
      )}
      {picking && (
        <TablePicker
          title={title}
          nodeId={node.id}
          text={textOf(value)}
          excluded={isExclusion ? '' : textOf(readProperty(node, EXCLUDED))}
          onApply={onChange}
          onClose={picker.close}
        />
      )}
    </>
  );
}
