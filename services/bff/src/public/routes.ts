import { setImmediate } from 'node:timers/promises';
import {
  facetQuerySchema,
  MAX_QUERY_BYTES,
  placesQuerySchema,
  ranksQuerySchema,
  ranksRequestSchema,
  readJson,
  readQuery,
  readText,
  searchOf,
  success,
  successJson,
} from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { type Shopper, validate } from '@bestboard/ranking';
import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import type { Sources } from '../boards/lookup.ts';
import { toListQuery } from '../query/board-query.ts';
import { shopperOf } from '../query/shopper.ts';
import { createFacetList } from './facet-list.ts';
import { cacheHeadersFor, type ListService } from './lists.ts';
import { createRankService } from './ranks.ts';

const PATHS = ['/rankings', '/best/items', '/ranks', '/products/:id', '/products/:id/places', '/facets'];

let turn: Promise<void> | undefined;

/** Replies that are ready in one turn of the event loop leave back to back, which wakes their receiver less often. */
function endOfTurn(): Promise<void> {
  turn ??= setImmediate().then(() => {
    turn = undefined;
  });
  return turn;
}

/** A handler whose reply depends on who asks. Bytes are sent as they are, and anything else as data. */
const forShopper = (answer: (c: Context, shopper: Shopper) => unknown) => async (c: Context) => {
  const shopper = shopperOf(c.req);
  const headers = { ...cacheHeadersFor(shopper) };
  const reply = await answer(c, shopper);
  await endOfTurn();
  return Buffer.isBuffer(reply)
    ? new Response(reply as Uint8Array<ArrayBuffer>, { headers })
    : success(reply, headers);
};

export function publicRoutes(sources: Sources, flags: Flags, list: ListService): Hono {
  const ranks = createRankService(sources, flags);
  const facetList = createFacetList(sources);
  const { corsOrigins } = sources.ledger.config;
  const app = new Hono().basePath('/api/v1');

  if (corsOrigins.length > 0) {
    const allowOrigins = cors({
      origin: corsOrigins.includes('*') ? '*' : corsOrigins,
      allowMethods: ['GET', 'POST'],
      allowHeaders: ['content-type', 'x-user-id', 'x-session-id'],
      maxAge: 3600,
    });
    for (const path of PATHS) app.use(path, allowOrigins);
  }

  const productIdOf = (c: Context) => c.req.param('id') ?? '';
  return app
    .get(
      '/rankings',
      forShopper((c, shopper) => list('GET', searchOf(c.req.url), shopper)),
    )
    .post(
      '/best/items',
      forShopper(async (c, shopper) => list('POST', await readText(c.req, MAX_QUERY_BYTES), shopper)),
    )
    .get(
      '/ranks',
      forShopper((c, shopper) => {
        const { productId, ...input } = readQuery(c.req, ranksQuerySchema);
        return ranks.many(productId, input, shopper);
      }),
    )
    .post(
      '/ranks',
      forShopper(async (c, shopper) => {
        const { productIds, ...body } = validate(ranksRequestSchema, await readJson(c.req));
        return ranks.many(productIds, toListQuery(body), shopper);
      }),
    )
    .get(
      '/products/:id',
      forShopper((c, shopper) => ranks.one(productIdOf(c), readQuery(c.req, facetQuerySchema), shopper)),
    )
    .get(
      '/products/:id/places',
      forShopper((c, shopper) =>
        ranks.bestPlaces(productIdOf(c), readQuery(c.req, placesQuerySchema), shopper),
      ),
    )
    .get(
      '/facets',
      forShopper(() => Buffer.from(successJson(facetList()))),
    );
}
