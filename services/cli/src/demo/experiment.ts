import { randomUUID } from 'node:crypto';
import { inventVisitor, PRODUCTS_SEEN, respondToList } from '@bestboard/demo-shop';
import { createFlags, type FlagAdminOptions, setSplit } from '@bestboard/flags';
import { MINUTE_MS } from '@bestboard/ranking';
import { startLoop } from '@bestboard/runtime';
import type { Shop } from '../shop/shop.ts';
import { callApi, type Send } from './senders.ts';

const RANKING = 'POPULARITY';
/** `people` is the default, and so the control. */
const SPLIT = [
  { name: 'people', percent: 34 },
  { name: 'log', percent: 33 },
  { name: 'linear', percent: 33 },
];

const STEP_MS = 1000;
/** A crowd comes after the start and after each change of flags, so that a verdict takes minutes. */
const CROWD_MS = 5 * MINUTE_MS;
const CROWD_VISITORS_PER_STEP = 6;
const QUIET_STEPS_PER_VISITOR = 20;

/** Makes the flags and sets the split, unless an experiment is still running from last time. */
export async function startExperiment(shop: Shop, admin: FlagAdminOptions): Promise<void> {
  await createFlags(admin);
  const flags = await shop.flags();
  if (!flags.describe(RANKING).experiment) await setSplit(admin, RANKING, SPLIT);
}

/** Guests who fetch the BEST list as a storefront would, and respond to what is on it. */
export async function startVisitors(shop: Shop, url: string, send: Send): Promise<void> {
  const { clock, log } = shop.context;
  const visit = async () => {
    const visitor = inventVisitor(`guest-${randomUUID()}`);
    const { list } = await callApi<{ list: { productId: string }[] }>(
      `${url}/api/v1/rankings?ranking=${RANKING}&gender=${visitor.audience.gender}&size=${PRODUCTS_SEEN}`,
      { headers: { 'x-session-id': visitor.sessionId } },
    );
    const productIds = list.map(({ productId }) => productId);
    return respondToList(visitor, productIds, clock());
  };

  let crowdUntilMs = clock() + CROWD_MS;
  (await shop.flags()).onChange(() => {
    crowdUntilMs = clock() + CROWD_MS;
  });
  let step = 0;
  const loop = startLoop('demo visitors', STEP_MS, log, async () => {
    const length =
      clock() < crowdUntilMs ? CROWD_VISITORS_PER_STEP : Number(step++ % QUIET_STEPS_PER_VISITOR === 0);
    await send((await Promise.all(Array.from({ length }, visit))).flat());
  });
  shop.onClose(() => loop.stop());
}
