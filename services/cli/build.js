import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const here = import.meta.dirname;
const { dependencies } = JSON.parse(readFileSync(join(here, '../../package.json'), 'utf8'));
/** Libraries of hundreds of small modules, which would take a third of a command's start-up to load one by one. */
const BUNDLED = ['kysely', 'zod'];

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
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  sourcemap: true,
  logLevel: 'warning',
});
const licenceOf = (name) =>
  `${name}\n\n${readFileSync(join(here, '../../node_modules', name, 'LICENSE'), 'utf8')}`;
writeFileSync(join(here, 'dist/LICENSES.txt'), BUNDLED.map(licenceOf).join('\n'));
