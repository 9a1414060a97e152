import { successJson } from '@bestboard/api';
import type { Choice } from '@bestboard/flags';
import { LRUCache } from 'lru-cache';
import { Counter, type Registry } from 'prom-client';
import { type Listed, listPage } from '../boards/list.ts';
import { Lookup, type Sources } from '../boards/lookup.ts';
import { pinsOn } from '../boards/pins.ts';
import type { Basis } from '../boards/reader.ts';
import { renderPage } from '../boards/render.ts';
import type { PageQuery } from '../query/board-query.ts';

interface Page {
  body: Buffer;
  listed: Listed;
  basis: Basis;
  updatedAt: string;
  catalogueSeq: number;
  pinIds: string;
  readAtMs: number;
  checkedAtMs: number;
}

/** With the lane watch's delay, the longest that a page lags its board. */
const FRESH_MS = 400;
/** How long a reader waits for a newer page when there is an old one to fall back on. */
const REFRESH_PATIENCE_MS = 1000;
const MAX_UNREAD_MS = 120_000;
const MAX_BYTES = 256 * 1024 * 1024;
const BYTES_PER_ENTRY = 100;
const BYTES_PER_PAGE = 3000;

/** Pages as ready bytes. One request at a time refreshes each, and the last one serves, marked stale, if that fails. */
export class PageCache {
  readonly #sources: Sources;
  readonly #pages = new LRUCache<string, Page>({
    maxSize: MAX_BYTES,
    sizeCalculation: (page, key) =>
      page.body.length + key.length + page.listed.entries.length * BYTES_PER_ENTRY + BYTES_PER_PAGE,
  });
  readonly #refreshes = new Map<string, Promise<Buffer>>();
  readonly #counts = { hit: 0, unchanged: 0, miss: 0, stale: 0 };
  /** A board stays warm only while Redis sees it read, however unchanged it is. */
  readonly #maxUnreadMs: number;

  constructor(sources: Sources, metrics: Registry) {
    this.#sources = sources;
    this.#maxUnreadMs = Math.min(MAX_UNREAD_MS, sources.ledger.config.retention.idleBoardSeconds * 250);
    const counts = this.#counts;
    new Counter({
      name: 'bestboard_page_cache_total',
      help: 'Pages served from memory (hit), checked and found unchanged, read anew (miss), or served stale',
      labelNames: ['result'],
      registers: [metrics],
      collect() {
        this.reset();
        for (const [result, count] of Object.entries(counts)) this.inc({ result }, count);
      },
    });
  }

  /** `key` must tell queries and choices apart. A fresh page comes back at once, with no promise. */
  get(key: string, query: PageQuery, choice: Choice): Buffer | Promise<Buffer> {
    // A fresh page has just been marked as used, and doing that again costs several cache misses.
    const page = this.#pages.peek(key);
    if (page && performance.now() - page.checkedAtMs < FRESH_MS) {
      this.#counts.hit++;
      return page.body;
    }
    if (page && this.#hasSameInputs(page, query) && this.#sources.reader.surelyHolds(page.basis))
      return this.#confirm(key, page).body;
    let refresh = this.#refreshes.get(key);
    if (!refresh) {
      const next = this.#refresh(key, query, choice, page).finally(() => this.#refreshes.delete(key));
      refresh = page ? this.#orStale(next, page, query, choice) : next.then(({ body }) => body);
      this.#refreshes.set(key, refresh);
    }
    return refresh;
  }

  #pinIdsOn(query: PageQuery): string {
    return pinsOn(this.#sources, query)
      .map((pin) => pin.id)
      .join();
  }

  #hasSameInputs(page: Page, query: PageQuery): boolean {
    return (
      page.catalogueSeq === this.#sources.catalogue.seq &&
      page.pinIds === this.#pinIdsOn(query) &&
      performance.now() - page.readAtMs < this.#maxUnreadMs
    );
  }

  #confirm(key: string, page: Page): Page {
    this.#pages.get(key);
    this.#counts.unchanged++;
    page.checkedAtMs = performance.now();
    return page;
  }

  async #orStale(next: Promise<Page>, old: Page, query: PageQuery, { variant }: Choice): Promise<Buffer> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const tooSlow = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), REFRESH_PATIENCE_MS);
    });
    const page = await Promise.race([next.catch(() => undefined), tooSlow]);
    clearTimeout(timer);
    if (page) return page.body;
    this.#counts.stale++;
    const served = { variant, updatedAt: old.updatedAt, stale: true };
    return Buffer.from(successJson(renderPage(old.listed, served, query, this.#sources.catalogue)));
  }

  async #refresh(
    key: string,
    query: PageQuery,
    { algorithm, variant }: Choice,
    old: Page | undefined,
  ): Promise<Page> {
    const { ledger, catalogue, reader } = this.#sources;
    const checkedAtMs = performance.now();
    const catalogueSeq = catalogue.seq;
    if (old && this.#hasSameInputs(old, query) && (await reader.stillHolds(old.basis)))
      return this.#confirm(key, old);

    const pinIds = this.#pinIdsOn(query);
    const lookup = new Lookup(this.#sources, query, algorithm);
    const listed = await listPage(lookup, query);
    const { basis } = lookup;
    const updatedAt = new Date(ledger.clock()).toISOString();
    const body = Buffer.from(
      successJson(renderPage(listed, { variant, updatedAt, stale: basis.stale }, query, catalogue)),
    );
    const page = { body, listed, basis, updatedAt, catalogueSeq, pinIds, readAtMs: checkedAtMs, checkedAtMs };
    this.#counts[basis.stale ? 'stale' : 'miss']++;
    this.#pages.set(key, page);
    return page;
  }
}
