import { startBff } from '@bestboard/bff';
import type { RedisConnection } from '@bestboard/boards';
import { HistoryBreakError, readHead } from '@bestboard/ledger';
import { leaveForeignBoards, startRanker } from '@bestboard/ranker';
import { startLoop } from '@bestboard/runtime';
import { Registry } from 'prom-client';
import type { Shop } from '../shop/shop.ts';
import type { Role } from './roles.ts';

const CHECK_EVERY_MS = 250;

/** The roles that remember what PostgreSQL has told them. */
export interface Followers {
  bff: ReturnType<typeof startBff> | undefined;
  metrics: Registry;
  /** Set once PostgreSQL may have lost some of that. They serve what they have until others take their place. */
  areOutdated: boolean;
}

async function start(shop: Shop, roles: readonly Role[], redis: RedisConnection) {
  const { ledger } = shop;
  // If Redis is away, the ranker looks when it is back.
  await leaveForeignBoards(ledger, redis).catch(() => {});
  const context = { ...shop.context, metrics: new Registry() };
  const catalogue = roles.some((role) => role !== 'ingest') ? await shop.catalogue() : undefined;
  const flags = roles.includes('bff') ? await shop.flags() : undefined;
  const connectRedis = await shop.redis();
  return {
    ranker:
      catalogue && roles.includes('ranker')
        ? startRanker({ ledger, context, catalogue, connectRedis })
        : undefined,
    bff: catalogue && flags && startBff({ ledger, context, catalogue, redis, flags }),
    metrics: context.metrics,
    areOutdated: false,
  };
}

/**
 * Runs the ranker and the BFF, and starts them afresh whenever PostgreSQL has been restarted, replaced or restored.
 * That is cheap, as Redis keeps the boards, and no cache needs a way of its own to forget.
 */
export async function runFollowers(
  shop: Shop,
  roles: readonly Role[],
  redis: RedisConnection,
  onStart: (followers: Followers) => void,
): Promise<void> {
  const { ledger, context } = shop;
  let current = await start(shop, roles, redis);
  onStart(current);

  const loop = startLoop('Following PostgreSQL', CHECK_EVERY_MS, context.log, async () => {
    await readHead(ledger.db).catch((error) => {
      if (!(error instanceof HistoryBreakError)) throw error;
      current.areOutdated = true;
    });
    if (!current.areOutdated) return;
    const former = current;
    // The ranker must not see the new history, and the BFF needs it to write the exposures that it has kept.
    await former.ranker?.stop();
    former.ranker = undefined;
    await ledger.reopen();
    current = await start(shop, roles, redis);
    onStart(current);
    context.log.warn('PostgreSQL was restarted, replaced or restored; going on from what it holds now');
    await former.bff?.stop();
  });
  shop.onClose(async () => {
    await loop.stop();
    await Promise.all([current.bff?.stop(), current.ranker?.stop()]);
  });
}
