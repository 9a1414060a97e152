import { setImmediate } from 'node:timers/promises';
import {
  facetQuerySchema,
  hasKey,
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
import { validate } from '@bestboard/ranking';
import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import type { Sources } from '../boards/lookup.ts';
import { toListQuery } from '../query/board-query.ts';
import { shopperOf } from '../query/shopper.ts';
import { createFacetList } from './facet-list.ts';
import type { Reader } from './limits.ts';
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
const forReader = (answer: (c: Context, reader: Reader) => unknown) => async (c: Context) => {
  const reader = { shopper: shopperOf(c.req), hasKey: hasKey(c) };
  const headers = { ...cacheHeadersFor(reader) };
  const reply = await answer(c, reader);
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
      allowHeaders: ['authorization', 'content-type', 'x-user-id', 'x-session-id'],
      maxAge: 3600,
    });
    for (const path of PATHS) app.use(path, allowOrigins);
  }

  const productIdOf = (c: Context) => c.req.param('id') ?? '';
  return app
    .get(
      '/rankings',
      forReader((c, reader) => list('GET', searchOf(c.req.url), reader)),
    )
    .post(
      '/best/items',
      forReader(async (c, reader) => list('POST', await readText(c.req), reader)),
    )
    .get(
      '/ranks',
      forReader((c, reader) => {
        const { productId, ...input } = readQuery(c.req, ranksQuerySchema);
        return ranks.many(productId, input, reader);
      }),
    )
    .post(
      '/ranks',
      forReader(async (c, reader) => {
        const { productIds, ...body } = validate(ranksRequestSchema, await readJson(c.req));
        return ranks.many(productIds, toListQuery(body), reader);
      }),
    )
    .get(
      '/products/:id',
      forReader((c, reader) => ranks.one(productIdOf(c), readQuery(c.req, facetQuerySchema), reader)),
    )
    .get(
      '/products/:id/places',
      forReader((c, reader) => ranks.bestPlaces(productIdOf(c), readQuery(c.req, placesQuerySchema), reader)),
    )
    .get(
      '/facets',
      forReader((_, reader) => Buffer.from(successJson(facetList(reader.hasKey)))),
    );
}
