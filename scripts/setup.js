// Runs before anything is installed, so it is plain JavaScript on Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

/** Installs the packages and builds the workspaces, as far as they are missing or stale. */
export function setUp() {
  if (!isInstalled()) {
    console.error('Installing packages');
    // Unlike `ci`, `install` keeps what is there, which a running bestboard may still load.
    const command = existsSync(join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
    runOrExit('npm', [...command, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  runOrExit('npm', ['run', '--silent', 'build', '--', '--output-logs=errors-only'], { quiet: true });
}

/** A quiet step shows its output only if it fails. */
export function runOrExit(program, args, { quiet = false } = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: quiet ? 'pipe' : 'inherit', encoding: 'utf8' });
  if (result.status === 0) return;
  const failure = result.error?.message ?? `${program} ${args.join(' ')} failed.`;
  console.error([result.stdout, result.stderr, failure].filter(Boolean).join('\n'));
  process.exit(result.status ?? 1);
}

/** Compares the lockfile with npm's record of the last install, which it writes only on success. */
function isInstalled() {
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = readPackages(record);
  return Object.entries(readPackages(join(root, 'package-lock.json')))
    .filter(([path, wanted]) => path.includes('node_modules/') && !wanted.optional)
    .every(([path, wanted]) => path in installed && installed[path].version === wanted.version);
}

function readPackages(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}
