import type { Logger } from '@bestboard/runtime';

export interface StackOptions {
  /** Each server keeps its files in a folder of its own in here. */
  dataDir: string;
  log: Logger;
}

export interface Command {
  program: string;
  args: string[];
  /** Servers get this and little else of the environment, which holds the shop's keys. */
  env?: Record<string, string>;
  account?: { uid: number; gid: number };
  /** A folder that the server finds open as descriptor 3. The server's own folder by default. */
  openFolder?: string;
}

/** All that supervision needs to know of one kind of server. */
export interface ServerSpec {
  name: string;
  /** Private to this user; holds the server's data, its log and the supervision's own files. */
  folder: string;
  /** The signal for a prompt and clean shutdown. */
  stopSignal: 'SIGINT' | 'SIGTERM';
  /** Runs before each start, when no process of the server is left. */
  prepare(): Promise<Command>;
  isReady(): Promise<boolean>;
  /** Given the end of the log after a failed start: true if it removed the cause, to try once more. */
  repair?(cause: string): boolean;
}

export interface HeldServer {
  url: string;
  /** The server stops when its last user, in any process, has released it. */
  release(): Promise<void>;
}
