import { setTimeout as delay } from 'node:timers/promises';
import type { Dice } from '@bestboard/testkit';
import type { Shop } from '../shop.ts';
import type { Stack } from '../stack.ts';

const OUTAGE_MS = 1000;

/** Recovery is timed from the moment a fault resolves. What it resolves to runs after that, to restore the stack. */
export type Fault = (stack: Stack, dice: Dice, shop: Shop) => Promise<(() => unknown) | undefined>;

export async function restart(
  server: { kill(): Promise<void>; start(): Promise<void> },
  meanwhile = () => {},
) {
  await server.kill();
  meanwhile();
  await delay(OUTAGE_MS);
  await server.start();
  return undefined;
}
