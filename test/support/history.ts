import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importEvents, importProducts } from '@bestboard/ingest';
import { undoImport } from '@bestboard/ledger';
import { expect } from 'vitest';
import { search, startShop } from './shop.ts';

/** A time of April 2026 in the shop's zone. */
export const on = (day, time = '10:00') => ({ occurredAt: `2026-04-${day}T${time}:00+09:00` });

/** Adds the ways to change a shop's past, and to read what a product has earned. */
export function withHistory(shop) {
  const saved = (content) => {
    const path = join(shop.shop.folder, 'rows.txt');
    writeFileSync(path, content);
    return [path];
  };
  const recounted = () =>
    expect
      .poll(async () =>
        (await shop.admin('GET', '/exclusions')).list.every(({ state }) => state === 'applied'),
      )
      .toBe(true);
  return {
    ...shop,
    /** The signals that are not zero, over the last 30 days unless the query says otherwise. */
    async signalsOf(productId, query = {}) {
      const path = `/products/${encodeURIComponent(productId)}/explain?${search({ period: 'MONTHLY', ...query })}`;
      const { signals } = await shop.admin('GET', path);
      return Object.fromEntries(
        signals.flatMap(({ signal, count }) => (count && signal !== 'logRevenue' ? [[signal, count]] : [])),
      );
    },
    importRows: (content, options = {}) => importEvents(shop.ledger, saved(content), options),
    importCatalogue: (content) => importProducts(shop.ledger, saved(content)),
    undo: (importId) => undoImport(shop.ledger, importId),
    /** Gives the exclusion as it is listed once it has been applied. */
    async exclude(terms) {
      const { id, warnings } = await shop.admin('POST', '/exclusions', terms);
      await recounted();
      return { ...(await shop.admin('GET', '/exclusions')).list.find((each) => each.id === id), warnings };
    },
    async lift({ id }) {
      const reply = await shop.admin('DELETE', `/exclusions/${id}`);
      await recounted();
      return reply;
    },
  };
}

export const startShopWithHistory = async (settings = {}) => withHistory(await startShop(settings));
