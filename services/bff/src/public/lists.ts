import {
  bestItemsSchema,
  JSON_HEADERS,
  type ListQuery,
  listQuerySchema,
  parseJson,
  readParameters,
} from '@bestboard/api';
import type { Choice, FlagFacets, Flags } from '@bestboard/flags';
import { getOrAdd, type Shopper, validate } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import type { Sources } from '../boards/lookup.ts';
import { type PageQuery, toListQuery } from '../query/board-query.ts';
import { flagFacetsOf } from '../query/shopper.ts';
import { type Reader, readOpenPage } from './limits.ts';
import type { PageCache } from './page-cache.ts';

interface Understood {
  query: PageQuery;
  key: string;
  flagFacets: FlagFacets;
  /** By the choice's key. Kept because hashing a long new string on every request is a good part of its time. */
  pageKeys: Map<string, string>;
}

const VARY = 'x-user-id, x-session-id, authorization';
const ANYONE = { ...JSON_HEADERS, vary: VARY, 'cache-control': 'public, max-age=1' };
const ONE_READER = { ...JSON_HEADERS, vary: VARY, 'cache-control': 'private, no-cache' };

/** Keeps a CDN from handing one shopper's variant to another, or what a key opened to a reader with none. */
export function cacheHeadersFor({ shopper: { userId, sessionId }, hasKey }: Reader): Record<string, string> {
  return !hasKey && userId === undefined && sessionId === undefined ? ANYONE : ONE_READER;
}

const PARSERS = {
  GET: (search: string): ListQuery => validate(listQuerySchema, readParameters(search)),
  POST: (body: string): ListQuery =>
    toListQuery(validate(bestItemsSchema, body.trim() ? parseJson(body, 'the body') : {})),
};

/** A date may be `today`, or leave the public days, so a query that has one is read again this often. */
const DATED_QUERY_TTL_MS = 500;
const MAX_QUERY_CACHE_BYTES = 32 * 1024 * 1024;

/** Answers the public facet query from its raw text: the query string of a GET, or the body of a POST. */
export type ListService = (method: 'GET' | 'POST', text: string, reader: Reader) => Buffer | Promise<Buffer>;

export function createListService(
  sources: Sources,
  pages: PageCache,
  flags: Flags,
  expose: (ranking: string, choice: Choice, shopper: Shopper) => void,
): ListService {
  const newCache = () =>
    new LRUCache<string, Understood>({
      maxSize: MAX_QUERY_CACHE_BYTES,
      sizeCalculation: (_, text) => 1000 + 8 * text.length,
    });
  const keyless = { GET: newCache(), POST: newCache() };
  const keyed = { GET: newCache(), POST: newCache() };
  const understoodByText = (method: 'GET' | 'POST', hasKey: boolean) => (hasKey ? keyed : keyless)[method];

  const understand = async (method: 'GET' | 'POST', text: string, hasKey: boolean): Promise<Understood> => {
    const input = PARSERS[method](text);
    const query = await readOpenPage(sources, input, hasKey);
    const key = JSON.stringify([
      query.key,
      query.dateWallMs,
      query.offset,
      query.size,
      query.fill,
      query.places,
      query.previousPlaces,
      input.cursor,
    ]);
    const understood = { query, key, flagFacets: flagFacetsOf(query), pageKeys: new Map() };
    understoodByText(method, hasKey).set(
      text,
      understood,
      input.date === undefined ? {} : { ttl: DATED_QUERY_TTL_MS },
    );
    return understood;
  };

  const serve = ({ query, key, flagFacets, pageKeys }: Understood, shopper: Shopper) => {
    const choice = flags.choose(query.rankingName, shopper, flagFacets);
    const exposed = (body: Buffer) => {
      if (choice.experiment) expose(query.rankingName, choice, shopper);
      return body;
    };
    const body = pages.get(
      getOrAdd(pageKeys, choice.key, () => choice.key + key),
      query,
      choice,
    );
    return body instanceof Promise ? body.then(exposed) : exposed(body);
  };

  return (method, text, { shopper, hasKey }) => {
    const known = understoodByText(method, hasKey).get(text);
    return known
      ? serve(known, shopper)
      : understand(method, text, hasKey).then((understood) => serve(understood, shopper));
  };
}
