#!/usr/bin/env node
// Committed rather than built, because npm links a command only if its file exists at install time.
import { existsSync } from 'node:fs';

const bundle = new URL('../dist/main.js', import.meta.url);
if (existsSync(bundle)) {
  await import(bundle.href);
} else {
  console.error('bestboard is not built yet. Run: npm run build');
  process.exitCode = 1;
}
