import { ReactFlowProvider } from '@xyflow/react';
import type { ReactNode } from 'react';
import { Canvas } from '../canvas/canvas.tsx';
import { Palette } from '../canvas/palette.tsx';
import { Inspector } from '../inspector/inspector.tsx';
import { Dock } from './dock.tsx';
import classes from './editor.module.css';

export function DesignView(): ReactNode {
  return (
    <ReactFlowProvider>
      <main className={classes.design}>
        <Palette />
        <div className={classes.workspace}>
          <Canvas />
          <Dock />
        </div>
        <Inspector />
      </main>
    </ReactFlowProvider>
  );
}
