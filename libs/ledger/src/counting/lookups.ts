import { cellOf, readAge, type ShopEvent } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';
import type { Write } from '../log/write.ts';
import { readBuyerProfiles, readSessionProfiles } from '../shoppers/session-profiles.ts';

/** What the catalogue and the shoppers' profiles add to a batch of events, as they stand on its arrival. */
export interface Lookups {
  productOf(sku: string): string;
  priceOf(productId: string): number | undefined;
  cellOf(event: ShopEvent): number;
}

export const skusOf = (event: ShopEvent): string[] =>
  'items' in event ? event.items.map((item) => item.productId) : [event.productId];

export async function readVariantOwners(trx: Db, skus: Iterable<string>): Promise<Map<string, string>> {
  const rows = await trx
    .selectFrom('variants')
    .select(['variant_id', 'product_id'])
    .where('variant_id', '=', anyOf(skus))
    .execute();
  return new Map(rows.map((row) => [row.variant_id, row.product_id]));
}

async function readPrices(trx: Db, productIds: string[]): Promise<Map<string, number | null>> {
  if (productIds.length === 0) return new Map();
  const rows = await trx
    .selectFrom('products')
    .select(['product_id', 'price'])
    .where('product_id', '=', anyOf(productIds))
    .execute();
  return new Map(rows.map((row) => [row.product_id, row.price]));
}

async function readProfiles(trx: Db, events: readonly ShopEvent[]) {
  const userIds = new Set<string>();
  for (const { userId, gender, age } of events)
    if (userId !== undefined && !(gender && age)) userIds.add(userId);
  const rows =
    userIds.size === 0
      ? []
      : await trx.selectFrom('shoppers').selectAll().where('user_id', '=', anyOf(userIds)).execute();
  return new Map(rows.map((row) => [row.user_id, row]));
}

/** Shopify numbers its customers itself, so there another user id than the session's is no sign of another person. */
const hasCheckoutIds = ({ route }: ShopEvent) => route === 'shopify';

export async function loadLookups(
  { trx, statements, ledger: { calendar } }: Write,
  events: readonly ShopEvent[],
): Promise<Lookups> {
  // Many shops use none of these tables, and asking is cheaper than sending a batch's ids to find that out.
  const rows = await statements.ask(sql<{ variants: boolean; shoppers: boolean; sessions: boolean }>`
    select exists (select from variants) as variants, exists (select from shoppers) as shoppers,
      exists (select from identified_sessions) as sessions
  `);
  const owners = rows[0]?.variants
    ? await readVariantOwners(trx, new Set(events.flatMap(skusOf)))
    : undefined;
  const profiles = rows[0]?.shoppers ? await readProfiles(trx, events) : undefined;
  const sessionOf = rows[0]?.sessions
    ? await readSessionProfiles(
        trx,
        new Set(events.flatMap(({ sessionId, gender, age }) => (gender && age ? [] : (sessionId ?? [])))),
      )
    : undefined;
  const buyers = sessionOf ? events.filter(hasCheckoutIds) : [];
  const tiedSessionOf = buyers.length > 0 ? await readBuyerProfiles(trx, buyers) : undefined;
  const productOf = (sku: string) => owners?.get(sku) ?? sku;
  const unpriced = events
    .filter((event) => event.type === 'order')
    .flatMap((order) => order.items.filter((item) => item.unitPrice === undefined));
  const prices = await readPrices(
    trx,
    unpriced.map((item) => productOf(item.productId)),
  );

  return {
    productOf,
    priceOf: (productId) => prices.get(productId) ?? undefined,
    cellOf(event) {
      const { userId, sessionId, gender, age, occurredAtMs } = event;
      const isBuyer = hasCheckoutIds(event);
      const session = sessionOf?.(sessionId) ?? (isBuyer ? tiedSessionOf?.(event) : undefined);
      const own = userId === undefined ? undefined : profiles?.get(userId);
      const profile = own ?? (userId === undefined || isBuyer ? session?.user : undefined);
      const birthYear = profile?.birth_year ?? session?.guest.birth_year;
      const knownAge =
        age ??
        (birthYear ? readAge(new Date(calendar.toWall(occurredAtMs)).getUTCFullYear() - birthYear) : 'ALL');
      return cellOf(gender ?? profile?.gender ?? session?.guest.gender ?? 'ALL', knownAge);
    },
  };
}
