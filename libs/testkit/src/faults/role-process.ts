import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const KEPT_LOG_CHARS = 20_000;

/** `bestboard serve --role ROLE` as a process of its own, which can be killed and started again. */
export class RoleProcess {
  /** Empty while it is not running. */
  url = '';
  /** The end of its output. */
  log = '';
  #child: ChildProcess | undefined;
  #exit: Promise<unknown[]> | undefined;

  constructor(
    readonly role: string,
    private readonly bin: string,
    private readonly environment: Record<string, string>,
  ) {}

  async start(): Promise<this> {
    const child = spawn(process.execPath, [this.bin, 'serve', '--role', this.role], {
      env: { ...process.env, ...this.environment },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    this.#exit = once(child, 'close').finally(() => {
      this.url = '';
    });
    this.url = await new Promise((resolve, reject) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on('line', (line) => {
          this.log = `${this.log}${line}\n`.slice(-KEPT_LOG_CHARS);
          const url = /is running at (\S+)/.exec(line)?.[1];
          if (url) resolve(url);
        });
      }
      this.#exit?.then(() => reject(new Error(`${this.role} did not start:\n${this.log}`)), reject);
    });
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  /** Gives the exit code, or null if the signal ended it. */
  async end(signal: NodeJS.Signals = 'SIGKILL'): Promise<unknown> {
    this.signal(signal);
    return (await this.#exit)?.[0];
  }

  /** Whether it is the ranker that runs POPULARITY. */
  async isLeading(): Promise<boolean> {
    const headers = { authorization: `Bearer ${this.environment.BESTBOARD_ADMIN_KEY}` };
    const metrics = await (await fetch(`${this.url}/metrics`, { headers })).text();
    return metrics.includes('bestboard_ranker_leading{pipeline="POPULARITY"} 1');
  }
}
