import { leaveForeignBoards, startRanker } from '@bestboard/ranker';
import { InputError } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import type { Shop } from './shop.ts';

/** A connection for a one-off command, which should say at once if Redis is not there. Call it first. */
export async function reachRedis(shop: Shop) {
  const redis = (await shop.redis())();
  await leaveForeignBoards(shop.ledger, redis).catch((error) => {
    throw new InputError(describeError(error));
  });
  return redis;
}

/** Becomes the leading ranker if there is none, and otherwise stands by. It stops when the shop closes. */
export async function runRanker(shop: Shop, { onDemandOnly = false } = {}): Promise<void> {
  const { ledger, context } = shop;
  const ranker = startRanker({
    ledger,
    context,
    onDemandOnly,
    catalogue: await shop.catalogue(),
    connectRedis: await shop.redis(),
  });
  shop.onClose(() => ranker.stop());
}
