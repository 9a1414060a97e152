import {
  Dice,
  firstProducts,
  listingChange,
  priceFrom,
  productIdOf,
  profileOf,
  REGULARS,
  randomQuery,
  Traffic,
  variantIdsOf,
} from '@bestboard/testkit';
import { checksOf } from './model-checks.ts';
import { pastOf } from './model-past.ts';
import { startModelShop } from './model-shop.ts';

const PRODUCTS = 1300;
const SHOPPERS = 40;
const WRITERS = 4;
const WARM_BOARDS = 10;
const COLD_BOARDS = 3;
const FILLED_PLACES = 100;
const LONG_BOARD = { ranking: 'POPULARITY', algorithm: 'log', period: 'MONTHLY', gender: 'ALL', age: 'ALL' };

/** Plays a seed's events to a real shop and the model. */
export async function startModelRun({
  seed = 0,
  timeZone = 'Asia/Seoul',
  startMs = Date.parse('2026-04-10T15:30+09:00'),
  ...settings
} = {}) {
  const dice = new Dice(seed);
  const modelShop = await startModelShop({ timeZone, startMs, ...settings });
  const { shop, model, tell, checkSignals } = modelShop;
  const traffic = new Traffic(dice, { products: PRODUCTS, shoppers: SHOPPERS, knowsClock: true });
  const past = pastOf(modelShop, dice, traffic);
  let nowMs = startMs;
  const newQuery = () => ({ ...randomQuery(dice, model.clock, nowMs), fill: dice.chance(0.15) });
  const warm = Array.from({ length: WARM_BOARDS }, newQuery);
  const pinIds = new Map();
  const someProduct = () => productIdOf(traffic.popularProduct());

  const putProducts = (products) => tell({ kind: 'products', products });
  const send = (events) => tell({ kind: 'send', route: 'live', events });

  /** One round of events, from several writers at once. */
  function writeAtOnce(eventCount) {
    traffic.startRound();
    const events = traffic.more(eventCount, nowMs);
    const batches = [];
    while (events.length > 0) batches.push(events.splice(0, 1 + dice.below(dice.pick([5, eventCount / 4]))));
    const write = async () => {
      for (let batch = batches.pop(); batch; batch = batches.pop()) await send(batch);
    };
    return Promise.all(Array.from({ length: WRITERS }, write));
  }

  async function changePins() {
    const [oldest] = model.pins;
    if (model.pins.size >= 3) {
      if (oldest.endsAt > nowMs) await shop.admin('DELETE', `/pins/${pinIds.get(oldest)}`);
      model.pins.delete(oldest);
    }
    const productId = someProduct();
    const place = 1 + dice.below(12);
    const product = model.catalogue.get(productId);
    if (!product || [...model.pins].some((pin) => pin.productId === productId || pin.place === place)) return;
    const { ranking, period, gender } = dice.pick(warm);
    const category = product.categories?.[0] ?? 'ALL';
    const startsAt = nowMs + dice.pick([0, 0, 600_000]);
    const endsAt = startsAt + dice.pick([0.5, 30, 300]) * 3_600_000;
    const facets = dice.pick([{ ranking }, { period, gender }, { category }, { category: 'ALL', ranking }]);
    const pin = { productId, place, startsAt, endsAt, ...facets };
    pinIds.set(pin, (await shop.admin('POST', '/pins', pin)).id);
    model.pins.add(pin);
  }

  await putProducts(firstProducts(dice, PRODUCTS));

  return {
    shop,
    dice,
    model,
    checkSignals,
    ...past,

    /** One batch of events, with no reads. */
    feed: (eventCount) => send(traffic.more(eventCount, nowMs)),

    setNow(timeMs) {
      nowMs = timeMs;
      shop.setNow(timeMs);
    },

    /** Events from several writers at once, while the catalogue changes and boards are read. */
    async play(eventCount) {
      const profiles = Array.from({ length: 3 }, (_, index) =>
        profileOf(dice, `u${index * 10 + dice.below(10)}`, nowMs),
      );
      await tell({
        kind: 'profiles',
        profiles: [...profiles, profileOf(dice, `ru${dice.below(REGULARS)}`, nowMs)],
      });
      await putProducts([{ productId: someProduct(), price: priceFrom(dice) }]);
      const sized = Math.floor(traffic.popularProduct() / 10) * 10 + 6;
      await putProducts([{ productId: productIdOf(sized), variantIds: variantIdsOf(sized) }]);
      await changePins();

      const changed = new Set(Array.from({ length: dice.pick([12, 12, 12, 400]) }, someProduct));
      const listings = [...changed].map((productId) => listingChange(dice, productId));
      await Promise.all([
        writeAtOnce(eventCount),
        putProducts(listings),
        shop.scored(dice.pick(warm)),
        shop.scored(newQuery()),
      ]);
      await past.hearRegulars(4);
    },

    /** Hides so many leaders that a board's head runs short and must be cut again, then brings them back. */
    async hideLeaders() {
      const check = () => checksOf(shop, model.viewAt(nowMs), nowMs).adminPage(LONG_BOARD, 120, 1);
      const leaders = model.viewAt(nowMs).list(LONG_BOARD).slice(0, 180);
      for (const hidden of [true, false]) {
        await check();
        await putProducts(leaders.map(({ productId }) => ({ productId, hidden })));
      }
      await check();
    },

    async check({ isPublicToo = false } = {}) {
      const checks = checksOf(shop, model.viewAt(nowMs), nowMs);
      warm[dice.below(WARM_BOARDS)] = newQuery();
      const pages = [...warm, ...Array.from({ length: COLD_BOARDS }, newQuery)].map((query) => {
        // Most reads are shallow, so that most boards keep only their heads.
        const [size, page] = dice.chance(0.12)
          ? dice.pick([
              [1000, 1],
              [170, 3],
              [300, 4],
            ])
          : dice.pick([
              [60, 1],
              [25, 2],
            ]);
        return query.fill ? [query, FILLED_PLACES, 1] : [query, size, page];
      });
      await Promise.all(pages.map(([query, size, page]) => checks.adminPage(query, size, page)));
      if (!isPublicToo) return;
      await Promise.all([
        ...warm.slice(0, 6).map((query) => checks.publicReplies(query)),
        checks.bestPlaces(dice.pick(warm)),
        ...warm.slice(6, 10).map(checks.explanation),
      ]);
    },
  };
}
