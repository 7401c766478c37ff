import { useReactFlow } from '@xyflow/react';
import { type RefObject, useEffect } from 'react';
import { useDraft } from '../editor/editor-context.ts';

export const FIT = { maxZoom: 1, padding: '44px' } as const;

interface Size {
  width: number;
  height: number;
}

/** Fits the flow again when the dock moves, or when the inspector or a new node would hide part of it. */
export function useKeepInView(canvas: RefObject<HTMLElement | null>): void {
  const flow = useReactFlow();
  const count = useDraft((state) => state.document.nodes.length);

  useEffect(() => {
    if (!canvas.current || count === 0) return;

    function fitsIn({ width, height }: Size): boolean {
      const bounds = flow.getNodesBounds(flow.getNodes());
      const { x, y, zoom } = flow.getViewport();
      const [left, top] = [bounds.x * zoom + x, bounds.y * zoom + y];
      return (
        left >= 0 && top >= 0 && left + bounds.width * zoom <= width && top + bounds.height * zoom <= height
      );
    }

    let before: Size | undefined;
    let frame = 0;
    const observer = new ResizeObserver(([entry]) => {
      if (!entry) return;
      // Someone who had zoomed in on a part of the flow keeps that view.
      const wasWhole = !before || fitsIn(before);
      const dockMoved = before !== undefined && before.height !== entry.contentRect.height;
      before = entry.contentRect;
      if (!wasWhole || (fitsIn(before) && !dockMoved)) return;
      // React Flow learns of its new size from an observer of its own.
      frame = requestAnimationFrame(() => flow.fitView(FIT));
    });
    observer.observe(canvas.current);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [canvas, flow, count]);
}
