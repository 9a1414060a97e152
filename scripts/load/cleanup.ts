import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@bestboard/runtime';
import type { Command } from 'commander';

const stops: (() => unknown)[] = [];

/** Has `stop` run when the enclosing `scoped` ends, or on Ctrl-C. The last one added runs first. */
export function defer(stop: () => unknown): void {
  stops.push(stop);
}

async function unwindTo(depth: number): Promise<void> {
  while (stops.length > depth) await Promise.resolve().then(stops.pop()).catch(console.error);
}

export async function scoped<Result>(work: () => Promise<Result>): Promise<Result> {
  const depth = stops.length;
  try {
    return await work();
  } finally {
    await unwindTo(depth);
  }
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'bestboard-measure-'));
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs a tool, and leaves no process or folder behind however it ends. */
export async function runTool(program: Command): Promise<never> {
  const interrupted = new Promise((_, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => reject(new Error('interrupted')));
  });
  await scoped(() => Promise.race([program.parseAsync(), interrupted])).catch((error) => {
    console.error(`${program.name()}: ${describeError(error)}`);
    process.exitCode = 1;
  });
  process.exit();
}
