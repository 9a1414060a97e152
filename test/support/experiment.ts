import { join } from 'node:path';
import { setSplit } from '@bestboard/flags';
import { expect } from 'vitest';
import { event, startShop } from './shop.ts';

export const START_MS = Date.parse('2026-04-10T15:30:00+09:00');

export const order = (orderId, fields, quantity = 1) =>
  event('order', 'p', { orderId, quantity, unitPrice: 10, ...fields });

/** A shop whose POPULARITY flag, in the flags file, can be split. */
export async function startSplitShop(settings = {}) {
  const shop = await startShop(settings);
  const flags = await shop.shop.flags();
  const options = { rankings: shop.ledger.config.rankings, flagsFile: join(shop.shop.folder, 'flags.json') };
  const facets = { period: 'DAILY', gender: 'ALL', age: 'ALL', category: 'ALL' };
  const served = () => {
    // A split's variants are written a moment before its flag is switched on.
    const { state, rules } = flags.describe('POPULARITY');
    return state === 'on' ? rules[0].variants.map(({ name, share }) => [name, share * 100]) : [];
  };
  const report = (id = '') => shop.admin('GET', `/experiments/POPULARITY?id=${id}`);
  let idCount = 0;

  return {
    ...shop,
    report,
    /** Resolves once this server serves the split. */
    serves: (percents) => expect.poll(() => Object.fromEntries(served())).toEqual(percents),
    async split(percents) {
      const shares = Object.entries(percents).map(([name, percent]) => ({ name, percent }));
      await setSplit(options, 'POPULARITY', shares);
      await this.serves(percents);
    },
    /** A new id that the flag deals to this variant, as a user's or as a guest's. */
    idIn(variant) {
      for (;;) {
        const id = `shopper-${++idCount}-"한\\{,}`;
        if (flags.choose('POPULARITY', { userId: id }, facets).variant === variant) return id;
      }
    },
    visit({ userId = '', sessionId = '' }) {
      const bytes = (id) => Buffer.from(id).toString('latin1');
      return shop.get('/rankings', {}, { 'x-user-id': bytes(userId), 'x-session-id': bytes(sessionId) });
    },
    /** For each variant: shoppers, converted, revenue and views. */
    async figures(id = undefined) {
      const { variants } = await report(id);
      return Object.fromEntries(variants.map((v) => [v.name, [v.shoppers, v.converted, v.revenue, v.views]]));
    },
  };
}

export async function startExperiment(settings = {}) {
  const shop = await startSplitShop(settings);
  await shop.split({ count: 50, log: 50 });
  expect((await shop.report()).status).toBe('running');
  return shop;
}
