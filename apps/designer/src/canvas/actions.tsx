import { type AdapterSpec, counted } from '@headrace/core';
import { Anchor, Group } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { freePosition, type Point } from '../draft/layout.ts';
import { addNodes, newNode, removeNodes } from '../draft/nodes.ts';
import { connect, disconnect, type Link, linksOf } from '../draft/wiring.ts';
import { type Editor, goTo } from '../editor/editor-context.ts';

export function addNode({ draft, view }: Editor, spec: AdapterSpec, position?: Point): void {
  const { document } = draft.store.getState();
  const node = newNode(document, spec, position ?? freePosition(document.nodes, spec.kind));
  draft.edit((current) => addNodes(current, [node]));
  goTo(view, { node: node.id });
}

/** Deletes at once, and offers the nodes back for a while. */
export function deleteNodes({ draft, view }: Editor, ids: readonly string[]): void {
  const removed = draft.store.getState().document.nodes.filter((node) => ids.includes(node.id));
  if (removed.length === 0) return;
  draft.edit((document) => removeNodes(document, ids));
  goTo(view, {});

  function undo(): void {
    notifications.hide(notice);
    draft.edit((document) => addNodes(removeNodes(document, ids), removed));
  }

  const notice = notifications.show({
    autoClose: 8000,
    message: (
      <Group justify="space-between" wrap="nowrap">
        Deleted {removed.length === 1 ? removed[0]?.name : counted(removed.length, 'component')}.
        <Anchor component="button" inherit onClick={undo}>
          Undo
        </Anchor>
      </Group>
    ),
  });
}

/** Makes or cuts links, and says so when others follow because they share the stream. */
export function rewire({ draft }: Editor, how: 'connect' | 'disconnect', links: readonly Link[]): void {
  const count = (): number => linksOf(draft.store.getState().document).length;
  const before = count();
  draft.edit((document) => links.reduce(how === 'connect' ? connect : disconnect, document));
  const others = Math.abs(count() - before) - links.length;
  if (others <= 0) return;
  notifications.show({
    title: `That also ${how === 'connect' ? 'made' : 'cut'} ${counted(others, 'other connection')}`,
    message: 'Every reader on a stream feeds every writer on it.',
  });
}
