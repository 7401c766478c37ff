import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';

/** The element with the focus; for a menu's item, which goes with its menu, the menu's button. */
function opener(): Element | null {
  const button = document.activeElement?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : document.activeElement;
}

/** A modal that is open for as long as it is mounted, and then gives the focus back. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const [origin] = useState(opener);
  useEffect(
    () => () => {
      if (origin instanceof HTMLElement) origin.focus();
    },
    [origin],
  );
  return <Modal opened {...props} />;
}
