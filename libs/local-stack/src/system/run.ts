import { type SpawnOptions, spawn } from 'node:child_process';
import { basename } from 'node:path';

const SHOWN_LINES = 15;

/** The end of a program's output, which is where it says why it failed. */
export function lastLines(output: string): string {
  const isStackFrame = (line: string) => /^\s+at /.test(line);
  return output
    .trim()
    .split('\n')
    .filter((line) => !isStackFrame(line))
    .slice(-SHOWN_LINES)
    .join('\n');
}

export interface RunOptions extends Omit<SpawnOptions, 'stdio'> {
  input?: string;
  /** Handed to the program as descriptors 3 and up. */
  descriptors?: number[];
}

/** Runs a program to its end, with no shell, and returns its standard output. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { input, descriptors = [], ...spawnOptions } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...spawnOptions, stdio: ['pipe', 'pipe', 'pipe', ...descriptors] });
    let stdout = '';
    let stderr = '';
    child.stdout?.setEncoding('utf8').on('data', (text) => {
      stdout += text;
    });
    child.stderr?.setEncoding('utf8').on('data', (text) => {
      stderr += text;
    });
    // A program that ends without reading its input is judged by its exit status.
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', reject).on('close', (code, signal) => {
      if (code === 0) resolve(stdout);
      else
        reject(new Error(`${basename(program)} failed (${signal ?? code}):\n${lastLines(stderr || stdout)}`));
    });
  });
}
