import type {
  BestPlaces,
  BoardPage,
  FacetList,
  Facets,
  Id,
  ListQuery,
  ProductRank,
  Ranks,
  ReadOptions,
} from './read-types.ts';
import { type Patience, request } from './request.ts';

export interface Reads {
  /** One page of a board. */
  list(query?: ListQuery, options?: ReadOptions): Promise<BoardPage>;
  /** Every page in turn. In the first 1,000 places no product repeats or is skipped while the board moves. */
  pages(query?: ListQuery, options?: ReadOptions): AsyncIterable<BoardPage>;
  /** The place that a product earned on a board. With a key, however far down. */
  rank(productId: Id, facets?: Facets, options?: ReadOptions): Promise<ProductRank>;
  /** The places of up to 100 products. */
  ranks(productIds: readonly Id[], facets?: Facets, options?: ReadOptions): Promise<Ranks>;
  /** A product's places in its categories, best first: for a "No. 1 in bags" badge. */
  places(productId: Id, facets?: Omit<Facets, 'category'>, options?: ReadOptions): Promise<BestPlaces>;
  /** The rankings, periods, genders, ages and the category tree. */
  facets(options?: ReadOptions): Promise<FacetList>;
}

/** `fetch` sends one byte per character, and the server reads UTF-8. */
const asHeader = (id: Id) => String.fromCharCode(...new TextEncoder().encode(String(id)));

export function createReads(base: URL, key: string | undefined, patience: Patience): Reads {
  async function get<Data>(path: string, query: object = {}, options: ReadOptions = {}): Promise<Data> {
    const { userId, sessionId, signal = null } = options;
    const url = new URL(path, base);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
    for (const [name, id] of Object.entries({ 'x-user-id': userId, 'x-session-id': sessionId })) {
      if (id || id === 0) headers.set(name, asHeader(id));
    }
    return request(url, { headers, signal }, patience);
  }
  const productPath = (productId: Id) => `products/${encodeURIComponent(productId)}`;
  const list: Reads['list'] = (query, options) => get('rankings', query, options);

  return {
    list,
    async *pages(query, options) {
      let page = await list(query, options);
      yield page;
      while (page.pagination.next !== null) {
        page = await list({ ...query, page: undefined, cursor: page.pagination.next }, options);
        yield page;
      }
    },
    rank: (productId, facets, options) => get(productPath(productId), facets, options),
    ranks: (productIds, facets, options) => get('ranks', { ...facets, productId: productIds }, options),
    places: (productId, facets, options) => get(`${productPath(productId)}/places`, facets, options),
    facets: (options) => get('facets', {}, options),
  };
}
