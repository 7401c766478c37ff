import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, MANIFESTS, pnpm } from './install.ts';
import { root, TaskError, TO_STDERR } from './programs.ts';
import { unlessUpToDate } from './stamp.ts';

const SHARED_INPUTS = [
  ...MANIFESTS,
  'scripts/build.ts',
  'tsconfig.base.json',
  'packages/{core,tql,connectors}/src/**',
];

/** dist/ is flat, because the engine opens `./worker.js` beside whichever chunk it lands in. */
async function buildProgram(): Promise<void> {
  console.error('Building the engine and the command line.');
  const esbuild = await import('esbuild');
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const old of globSync('dist/*.js', { cwd: root })) rmSync(join(root, old));
  const { metafile } = await esbuild
    .build({
      absWorkingDir: root,
      entryPoints: { main: 'apps/cli/src/main.ts', worker: 'packages/engine/src/worker.ts' },
      outdir: 'dist',
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node24',
      external: Object.keys(dependencies),
      metafile: true,
    })
    .catch(() => {
      throw new TaskError('The build failed; esbuild gives the cause above.');
    });
  const unlisted = Object.keys(metafile.inputs).find((path) => path.includes('node_modules/'));
  if (unlisted)
    throw new TaskError(
      `${unlisted} is used at run time. List its package in the root package.json's dependencies.`,
    );
}

async function buildDesigner(): Promise<void> {
  console.error('Building the Designer.');
  const env = { ...process.env, NODE_ENV: 'production', HEADRACE_INSTALLING: '1' };
  const args = ['--filter', '@headrace/designer', 'build', '--logLevel', 'warn'];
  if ((await pnpm(args, { ...TO_STDERR, env })) !== 0) {
    throw new TaskError('The Designer could not be built; Vite gives the cause above.');
  }
}

export async function build(): Promise<void> {
  await install();
  await unlessUpToDate(
    'dist/.stamp',
    [...SHARED_INPUTS, 'packages/{engine,store}/src/**', 'apps/{cli,server}/src/**'],
    buildProgram,
  );
  await unlessUpToDate(
    'dist/designer/.stamp',
    [...SHARED_INPUTS, 'apps/designer/*.*', 'apps/designer/{src,public}/**'],
    buildDesigner,
  );
}
