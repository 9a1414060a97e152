import { randomBytes } from 'node:crypto';
import { Calendar, type Config, InputError } from '@bestboard/ranking';
import type { Clock } from '@bestboard/runtime';
import { Kysely, PostgresDialect } from 'kysely';
import type pg from 'pg';
import { Cursor } from './database/cursor.ts';
import { migrate } from './database/migrate.ts';
import { createPool } from './database/pool.ts';
import type { Db, Tables } from './database/tables.ts';

/** One shop's truth in PostgreSQL. The functions of this library take it as their first argument. */
export interface Ledger {
  db: Db;
  pool: pg.Pool;
  shopId: string;
  calendar: Calendar;
  config: Config;
  clock: Clock;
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
): Promise<{ shopId: string; calendar: Calendar }> {
  if (timeZone !== undefined) {
    await db
      .insertInto('shop')
      .values({ shop_id: randomBytes(6).toString('hex'), time_zone: new Calendar(timeZone).timeZone })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const shop = await db.selectFrom('shop').select(['shop_id', 'time_zone']).executeTakeFirst();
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
  return { shopId: shop.shop_id, calendar: new Calendar(shop.time_zone) };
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
  try {
    await migrate(db, schema);
    return { db, pool, config, clock, close: () => db.destroy(), ...(await findOrCreateShop(db, timeZone)) };
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
