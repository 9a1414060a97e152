import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const here = import.meta.dirname;
const { dependencies } = JSON.parse(readFileSync(join(here, '../../package.json'), 'utf8'));

rmSync(join(here, 'dist'), { recursive: true, force: true });
await build({
  absWorkingDir: here,
  entryPoints: ['src/main.ts'],
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  // A command then loads only its own code. Chunks lie directly in dist, as shippedFile expects.
  splitting: true,
  chunkNames: '[name]-[hash]',
  external: Object.keys(dependencies),
  sourcemap: true,
  logLevel: 'warning',
});
