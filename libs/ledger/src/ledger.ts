import { randomBytes } from 'node:crypto';
import { Calendar, type Config, InputError } from '@bestboard/ranking';
import type { Clock } from '@bestboard/runtime';
import { Kysely, PostgresDialect } from 'kysely';
import type pg from 'pg';
import { ProductNumberCache } from './catalogue/product-numbers.ts';
import { Cursor } from './database/cursor.ts';
import { migrate } from './database/migrate.ts';
import { createPool } from './database/pool.ts';
import type { Db, Tables } from './database/tables.ts';
import { RulesCache } from './exclusions/rules.ts';
import { carryOverFormat1 } from './migrations/format-1/carry-over.ts';

/** One shop's truth in PostgreSQL. The functions of this library take it as their first argument. */
export interface Ledger {
  db: Db;
  pool: pg.Pool;
  shopId: string;
  calendar: Calendar;
  config: Config;
  clock: Clock;
  /** When it left format 1, if it had history then. */
  upgradedAtMs: number | null;
  productNumbers: ProductNumberCache;
  rules: RulesCache;
  close(): Promise<void>;
}

export interface LedgerOptions {
  databaseUrl: string;
  /** A schema of its own keeps a shop apart from the demo, and from whatever else is in the database. */
  schema: string;
  /** Needed the first time, and stored. */
  timeZone?: string | undefined;
  config: Config;
  clock: Clock;
}

/** The database holds no shop yet, and none can be made without a time zone. */
export class NoShopError extends InputError {}

async function findOrCreateShop(
  db: Db,
  timeZone: string | undefined,
): Promise<Pick<Ledger, 'shopId' | 'calendar' | 'upgradedAtMs'>> {
  if (timeZone !== undefined) {
    await db
      .insertInto('shop')
      .values({ shop_id: randomBytes(6).toString('hex'), time_zone: new Calendar(timeZone).timeZone })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const shop = await db.selectFrom('shop').selectAll().executeTakeFirst();
  if (!shop) {
    throw new NoShopError(
      "set BESTBOARD_TIME_ZONE to the shop's time zone, such as Asia/Seoul. It is needed once, and stored with the data",
    );
  }
  const canonical = (zone: string) =>
    new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone;
  if (timeZone !== undefined && canonical(timeZone) !== canonical(shop.time_zone)) {
    throw new InputError(
      `BESTBOARD_TIME_ZONE is ${timeZone}, but this shop's days were counted in ${shop.time_zone}; unset it, or use other data`,
    );
  }
  return { shopId: shop.shop_id, calendar: new Calendar(shop.time_zone), upgradedAtMs: shop.upgraded_at_ms };
}

export async function openLedger({
  databaseUrl,
  schema,
  timeZone,
  config,
  clock,
}: LedgerOptions): Promise<Ledger> {
  const pool = createPool(databaseUrl, schema);
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool, cursor: Cursor }) });
  const open = async (through: Db): Promise<Ledger> => ({
    db,
    pool,
    config,
    clock,
    productNumbers: new ProductNumberCache(),
    rules: new RulesCache(),
    close: () => db.destroy(),
    ...(await findOrCreateShop(through, timeZone)),
  });
  try {
    await migrate(db, schema, (trx) => carryOverFormat1(trx, () => open(trx)));
    return await open(db);
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
