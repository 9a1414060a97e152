import { readSignals } from '@bestboard/ledger';
import {
  AGE_FACETS,
  cellOf,
  forEachAmount,
  GENDER_FACETS,
  OPEN_END_MS,
  storedPerUnit,
} from '@bestboard/ranking';
import { fileOf, MODEL_RANKINGS, MONEY, ShopModel, SIGNALS, segmentCall } from '@bestboard/testkit';
import { expect } from 'vitest';
import { startShopWithHistory } from './history.ts';
import { INGEST_KEY } from './shop.ts';

const DAY_MS = 86_400_000;
const CELLS = new Map(
  GENDER_FACETS.flatMap((gender) => AGE_FACETS.map((age) => [cellOf(gender, age), `${gender} ${age}`])),
);

const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);

/** A real shop and the model, which are told the same things. */
export async function startModelShop({ timeZone, startMs, config = {}, ...settings }) {
  const model = new ShopModel(timeZone, MODEL_RANKINGS);
  const shop = await startShopWithHistory({
    now: startMs,
    timeZone,
    config: { rankings: MODEL_RANKINGS, ...MONEY, verifyEveryMinutes: 0, ...config },
    ...settings,
  });
  const made = new Map();
  const segment = async (events) =>
    (await shop.call('POST', '/api/v1/webhooks/segment', { key: INGEST_KEY, body: events.map(segmentCall) }))
      .data;
  const doers = {
    send: ({ route, events }) => (route === 'live' ? shop.send(events) : segment(events)),
    import: async ({ name, rows }) => made.set(name, await shop.importRows(fileOf(rows))),
    undo: ({ name }) => shop.undo(made.get(name).importId),
    exclude: async ({ name, terms }) => made.set(name, await shop.exclude(terms)).get(name),
    lift: ({ name }) => shop.lift(made.get(name)),
    erase: ({ id }) => shop.admin('DELETE', `/shoppers/${encodeURIComponent(id)}`),
    products: async ({ products }) => expect((await shop.putProducts(products)).rejected).toEqual([]),
    profiles: ({ profiles }) => shop.putShoppers(profiles),
  };
  const dayOf = (atMs) => model.clock.namesOf(Math.floor(atMs / 300_000)).day;

  function modelTotals() {
    const sums = new Map(SIGNALS.map((signal) => [signal, 0]));
    for (const { signal, thousandths } of model.counting.facts()) add(sums, signal, thousandths);
    return sums;
  }

  /** `isRacing` tells that a recount may be under way, so that the shop can go by the old rules or the new. */
  async function tell(step, { isRacing = false } = {}) {
    const verdicts = model.counting.apply(step, shop.ledger.clock());
    const reply = await doers[step.kind](step);
    if (step.kind !== 'send' || isRacing) return reply;
    const rejected = reply.rejected.map(({ index }) => index);
    const disputed = step.events.filter(
      (_, index) => rejected.includes(index) !== (verdicts[index] === 'rejected'),
    );
    expect(disputed, JSON.stringify(reply.rejected)).toEqual([]);
    expect(reply.ignored).toBe(verdicts.filter((verdict) => verdict === 'ignored').length);
    return reply;
  }

  return {
    shop,
    model,
    tell,

    /** Takes an exclusion's step, which must take what its dry run told, and what the model loses. */
    async excludeAsForetold(step) {
      const before = modelTotals();
      const foretold = await shop.admin('POST', '/exclusions?dryRun=true', step.terms);
      const { taken } = await tell(step);
      const lost = [...modelTotals()].map(([signal, sum]) => [signal, (before.get(signal) - sum) / 1000]);
      expect(taken, JSON.stringify(step.terms)).toEqual(foretold.taken);
      expect(taken, JSON.stringify(step.terms)).toMatchObject(Object.fromEntries(lost));
    },

    /** Every signal of every product, by day, gender and age, whether or not a board shows it. */
    async checkSignals() {
      const [stored, expected] = [new Map(), new Map()];
      for (const { productId, signal, atMs, gender, age, thousandths } of model.counting.facts())
        add(expected, `${productId} ${signal} ${dayOf(atMs)} ${gender} ${age}`, thousandths);
      const spans = [
        { fromMs: shop.ledger.calendar.startOf('day', startMs - 100 * DAY_MS), toMs: OPEN_END_MS },
      ];
      await readSignals(
        shop.ledger,
        { spans, signals: SIGNALS, cells: [...CELLS.keys()] },
        ({ signal, startMs, cell, amounts }, sign) =>
          forEachAmount(amounts, (productId, amount) =>
            add(
              stored,
              `${productId} ${signal} ${dayOf(startMs)} ${CELLS.get(cell)}`,
              (sign * amount * 1000) / storedPerUnit(signal),
            ),
          ),
      );
      const differences = [...new Set([...stored.keys(), ...expected.keys()])]
        .map((key) => [key, (stored.get(key) ?? 0) / 1000, (expected.get(key) ?? 0) / 1000])
        .filter(([, got, wanted]) => got !== wanted)
        .map(([key, got, wanted]) => `${key}: ${got}, but the model has ${wanted}`);
      expect(differences.slice(0, 20)).toEqual([]);
    },
  };
}
