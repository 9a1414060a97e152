import { NO_SHOPPERS, type VariantTotals } from '@bestboard/experiments';
import { type Actor, NOBODY } from '@bestboard/ranking';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { doingsOf, type Visitor } from './doings.ts';
import type { Experiment } from './experiment.ts';
import { KeyTable } from './key-table.ts';

type Doings = ReturnType<typeof doingsOf>;

/** What a guest did belongs to the first user who logged in during that session. An erased key is nobody. */
async function createOwnerFinder(trx: Db, doings: Doings): Promise<(actor: Actor) => number> {
  const erased = new Set(
    (await trx.selectFrom('erased_shoppers').select('key').execute()).map((row) => row.key),
  );
  const known = (key: number) => (erased.has(key) ? NOBODY : key);
  const logins = new KeyTable(['user', 'atMs']);
  const noteLogin: Visitor = ({ user, session }, atMs) => {
    if (!known(user) || !known(session)) return;
    const first = logins.get(session, 'user');
    if (first !== NOBODY && (atMs - logins.get(session, 'atMs') || user - first) >= 0) return;
    logins.set(session, 'user', user);
    logins.set(session, 'atMs', atMs);
  };
  await doings.exposures(noteLogin);
  await doings.events(noteLogin);
  await doings.logins(noteLogin);
  return ({ user, session }) =>
    user ? known(user) : known(session) && (logins.get(session, 'user') || session);
}

async function followShoppers(trx: Db, doings: Doings) {
  const ownerOf = await createOwnerFinder(trx, doings);
  const shoppers = new KeyTable(['firstMs', 'variant', 'isMixed', 'views', 'hasOrder', 'revenue', 'seenAs']);
  await doings.exposures((actor, atMs, variant) => {
    const key = ownerOf(actor);
    if (key === NOBODY) return;
    const [firstMs, firstVariant] = [shoppers.get(key, 'firstMs'), shoppers.get(key, 'variant')];
    if (firstMs !== 0 && variant !== firstVariant) shoppers.set(key, 'isMixed', 1);
    if (firstMs !== 0 && (atMs - firstMs || variant - firstVariant) >= 0) return;
    shoppers.set(key, 'firstMs', atMs);
    shoppers.set(key, 'variant', variant);
  });
  // A buyer who was served no list under the checkout's id for them is the visitor who came to that checkout.
  for await (const { buyer, session } of doings.checkouts()) {
    const key = ownerOf({ user: NOBODY, session: buyer });
    const visitor = ownerOf({ user: NOBODY, session });
    const [firstMs, rival] = [shoppers.get(visitor, 'firstMs'), shoppers.get(key, 'seenAs')];
    if (key === NOBODY || shoppers.get(key, 'firstMs') !== 0 || firstMs === 0) continue;
    if (rival === NOBODY || (firstMs - shoppers.get(rival, 'firstMs') || visitor - rival) < 0)
      shoppers.set(key, 'seenAs', visitor);
  }
  const afterFirstList =
    (count: (key: number, value: number) => void): Visitor =>
    (actor, atMs, value) => {
      const owner = ownerOf(actor);
      const key = shoppers.get(owner, 'seenAs') || owner;
      if (atMs >= (shoppers.get(key, 'firstMs') || Number.POSITIVE_INFINITY)) count(key, value);
    };
  await doings.events(afterFirstList((key, views) => shoppers.add(key, 'views', views)));
  await doings.orderLines(
    afterFirstList((key, revenue) => {
      shoppers.set(key, 'hasOrder', 1);
      shoppers.add(key, 'revenue', revenue);
    }),
  );
  return shoppers;
}

/** Joins exposures to the orders and views that followed them, as those stand now. */
export async function readTotals(ledger: Ledger, experiment: Experiment): Promise<VariantTotals[]> {
  const shoppers = await ledger.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (trx) => {
      const head = await trx.selectFrom('ledger_head').select('rules_token').executeTakeFirstOrThrow();
      const { rules } = await ledger.rules.read(trx, head.rules_token);
      return followShoppers(trx, doingsOf(ledger, trx, experiment, rules));
    });
  const variants = experiment.plan.variants.map(({ name, share }) => ({
    name,
    share,
    totals: { ...NO_SHOPPERS },
    mixed: { ...NO_SHOPPERS },
  }));
  for (const key of shoppers.keysWith('firstMs')) {
    const sums = variants[shoppers.get(key, 'variant')]?.[shoppers.get(key, 'isMixed') ? 'mixed' : 'totals'];
    if (!sums) continue;
    const [views, revenue] = [shoppers.get(key, 'views'), shoppers.get(key, 'revenue')];
    sums.shoppers++;
    sums.converted += shoppers.get(key, 'hasOrder');
    sums.revenue += revenue;
    sums.revenueSquares += (revenue / 1000) ** 2;
    sums.views += views;
    sums.viewsSquares += views ** 2;
  }
  // Revenue was added up in thousandths, which is exact.
  for (const sums of variants.flatMap(({ totals, mixed }) => [totals, mixed])) sums.revenue /= 1000;
  return variants;
}
