import { Box, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Dialog } from './dialog.tsx';
import classes from './split-dialog.module.css';

interface SplitDialogProps {
  title: string;
  width: number;
  /** What stands in the footer, before the buttons. */
  remark: ReactNode;
  /** The button that keeps the work. */
  action: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** A large dialog of panes side by side. A stray click outside does not close it. */
export function SplitDialog({
  title,
  width,
  remark,
  action,
  onClose,
  children,
}: SplitDialogProps): ReactNode {
  const { content, header, body } = classes;
  return (
    <Dialog
      title={title}
      size={width}
      onClose={onClose}
      closeOnClickOutside={false}
      classNames={{ content, header, body }}
    >
      <div className={classes.panes}>{children}</div>
      <div className={classes.footer}>
        <Box flex={1} miw={0} fz="xs">
          {remark}
        </Box>
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        {action}
      </div>
    </Dialog>
  );
}

/** Without a width, a pane takes what is left. */
export function Pane({ width, children }: { width?: number; children: ReactNode }): ReactNode {
  return (
    <Box className={classes.pane} w={width} flex={width ? 'none' : 1}>
      {children}
    </Box>
  );
}
