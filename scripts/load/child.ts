import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { defer } from './cleanup.ts';

/** Starts a program, and waits for the first line of its output that matches `ready`. */
export async function startChild(program: string, args: string[], ready: RegExp, options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], ...options });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill();
    await exited;
  };
  defer(stop);
  const match = await new Promise<RegExpExecArray>((resolve, reject) => {
    exited.then(([code]) => reject(new Error(`${basename(program)} ended early, with ${code}`)), reject);
    if (!child.stdout) return;
    createInterface(child.stdout).on('line', (line) => {
      const found = ready.exec(line);
      if (found) resolve(found);
      else console.error(line);
    });
  });
  return { child, match, exited, stop };
}
