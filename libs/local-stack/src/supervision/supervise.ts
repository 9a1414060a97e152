import { closeSync } from 'node:fs';
import { type Logger, startLoop } from '@bestboard/runtime';
import { withLock } from '../system/lock.ts';
import { enter, isAnyonePresent } from '../system/presence.ts';
import {
  ensureRunning,
  isRunning,
  killServer,
  serverPid,
  stopServer,
  usersPresence,
} from './server-process.ts';
import type { ServerSpec } from './server-spec.ts';

const WATCH_INTERVAL_MS = 250;

export interface ServerControl {
  /** Ends all of the server's processes with kill -9. */
  kill(): Promise<void>;
  /** Starts it again, at the same address and on the same data. */
  start(): Promise<void>;
  /** Shuts it down cleanly, unless another user still holds it. */
  stop(): Promise<void>;
  /** Of its main process, while it runs. */
  pid(): number;
}

/** Starts the server, or joins its users if it runs already. Nothing restarts it unasked. */
export async function controlServer(spec: ServerSpec): Promise<ServerControl> {
  const users = usersPresence(spec.folder);
  let membership: number | undefined;

  const resign = () => {
    if (membership !== undefined) closeSync(membership);
    membership = undefined;
  };
  const stopIfUnused = async () => {
    if (!isAnyonePresent(users)) await stopServer(spec);
  };

  const control: ServerControl = {
    pid: () => serverPid(spec),
    kill: () => withLock(spec.folder, () => killServer(spec)),
    start: () =>
      withLock(spec.folder, async () => {
        // A server whose users all crashed is being stopped by its watchdog, so it cannot be adopted.
        await stopIfUnused();
        membership ??= await enter(users);
        await ensureRunning(spec);
      }),
    async stop() {
      if (membership === undefined) return;
      await withLock(spec.folder, () => {
        resign();
        return stopIfUnused();
      }).finally(resign);
    },
  };
  await control.start().catch((error) => {
    resign();
    throw error;
  });
  return control;
}

/** Keeps the server running, starting it again whenever it dies, until the returned function is called. */
export async function holdServer(spec: ServerSpec, log: Logger): Promise<() => Promise<void>> {
  const control = await controlServer(spec);
  const watch = startLoop(`Restart of ${spec.name}`, WATCH_INTERVAL_MS, log, async () => {
    if (isRunning(spec)) return;
    await control.start();
    log.warn({ server: spec.name }, `${spec.name} had died and runs again`);
  });
  return async () => {
    await watch.stop();
    await control.stop();
  };
}
