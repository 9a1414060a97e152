import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { NoShopError } from '@bestboard/ledger';
import { Option } from 'commander';
import { readSettings } from './settings.ts';
import { openShop, type Shop, type ShopOptions } from './shop.ts';

export const demoOption = () => new Option('--demo', "use the demo's sample shop");

const GRACE_MS = 1000;
/** Less than the 30 s after which Kubernetes kills a process. */
const STOP_SECONDS = 28;

export class InterruptedError extends Error {
  override name = 'InterruptedError';
}

function giveUp(): never {
  console.error(
    `bestboard could not stop cleanly in ${STOP_SECONDS} s. Every event that it acknowledged is stored.`,
  );
  process.exit(1);
}

/** Aborts on Ctrl-C or SIGTERM. Later signals are let pass, since npm forwards a Ctrl-C that has arrived already. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new InterruptedError('interrupted')));
  controller.signal.addEventListener('abort', () => setTimeout(giveUp, STOP_SECONDS * 1000).unref());
  return controller.signal;
}

export interface CommandOptions extends Omit<ShopOptions, 'environment'> {
  /** For commands that only look: where the demo is the only shop, they mean that one. */
  orDemo?: boolean;
}

const hasDemo = () => existsSync(join(readSettings(process.env).BESTBOARD_DATA_DIR, 'demo'));
const MEANS_DEMO = "There is no shop of your own here yet, so this is the demo's.";

/** With no time zone, it makes no shop. */
export const openExistingShop = (demo?: boolean) =>
  openShop({ environment: { ...process.env, BESTBOARD_TIME_ZONE: '' }, demo });

/** Whether the demo is the only shop, which it then tells the user. If PostgreSQL cannot say, it is not. */
export async function meansDemo(): Promise<boolean> {
  if (!hasDemo()) return false;
  try {
    await (await openExistingShop()).close();
    return false;
  } catch (error) {
    if (error instanceof NoShopError) console.error(MEANS_DEMO);
    return error instanceof NoShopError;
  }
}

async function open({ orDemo, ...options }: CommandOptions): Promise<Shop> {
  const environment = process.env;
  try {
    return await openShop({ environment, ...options });
  } catch (error) {
    if (!(error instanceof NoShopError && orDemo && hasDemo())) throw error;
    console.error(MEANS_DEMO);
    return openShop({ environment, ...options, demo: true });
  }
}

/** Runs a command on the shop that the environment names, and closes it however the command ends. */
export async function withShop(
  options: CommandOptions,
  run: (shop: Shop, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = stopSignal();
  const shop = await open(options);
  try {
    stop.throwIfAborted();
    // A command that does not watch the signal is cut short by closing its stores under it.
    await new Promise<void>((resolve, reject) => {
      run(shop, stop).then(resolve, reject);
      stop.addEventListener('abort', () => setTimeout(reject, GRACE_MS, stop.reason).unref());
    });
  } finally {
    await shop.close();
  }
}
