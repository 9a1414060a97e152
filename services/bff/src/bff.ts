import { keepBoardSpace, type RedisConnection } from '@bestboard/boards';
import type { Flags } from '@bestboard/flags';
import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import { type Context, startLoop } from '@bestboard/runtime';
import { adminRoutes } from './admin/routes.ts';
import { BoardReader } from './boards/reader.ts';
import { startExperiments } from './experiments/index.ts';
import { createListService } from './public/lists.ts';
import { PageCache } from './public/page-cache.ts';
import { publicRoutes } from './public/routes.ts';

export interface BffParts {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  redis: RedisConnection;
  flags: Flags;
  context: Context;
}

const CATALOGUE_EVERY_MS = 200;

export function startBff({ ledger, catalogue, redis, flags, context }: BffParts) {
  const sources = { ledger, catalogue, reader: new BoardReader(redis, ledger) };
  const experiments = startExperiments({ ledger, flags, context });
  const list = createListService(sources, new PageCache(sources, context.metrics), flags, experiments.expose);
  const following = startLoop('catalogue', CATALOGUE_EVERY_MS, context.log, () => catalogue.sync());
  const keeping = keepBoardSpace(redis, ledger, context.log);

  return {
    publicRoutes: publicRoutes(sources, flags, list),
    adminRoutes: adminRoutes(sources, flags, experiments),
    /** Resolves if the default board can be served, even a stale one. */
    async checkReady(): Promise<void> {
      await list('GET', '', { shopper: {}, hasKey: true });
    },
    async stop(): Promise<void> {
      await Promise.all([following.stop(), keeping.stop(), experiments.stop()]);
    },
  };
}
