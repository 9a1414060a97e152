import { randomBytes } from 'node:crypto';
import { Calendar, type Config, InputError } from '@bestboard/ranking';
import type { Clock } from '@bestboard/runtime';
import { ProductNumberCache } from './catalogue/product-numbers.ts';
import { migrate } from './database/migrate.ts';
import { Pool } from './database/pool.ts';
import { createQueryBuilder } from './database/query-builder.ts';
import type { Db } from './database/tables.ts';
import { RulesCache } from './exclusions/rules.ts';
import { settleIn } from './history/home.ts';
import { beginIn, type Incarnation, readIncarnation } from './history/incarnation.ts';
import { MarkFilter } from './journal/mark-filter.ts';
import { carryOverFormat1 } from './migrations/format-1/carry-over.ts';
import { KeyCache } from './shoppers/key-cache.ts';

/** One shop's truth in PostgreSQL. The functions of this library take it as their first argument. */
export interface Ledger {
  /** Throws `HistoryBreakError` once the database may have lost what this process remembers of it. */
  db: Db;
  pool: Pool;
  shopId: string;
  /** The name in its Redis keys. */
  boardSpace: string;
  /** Changes when it is reopened. */
  incarnationId: string;
  calendar: Calendar;
  config: Config;
  clock: Clock;
  /** When it left format 1, if it had history then. */
  upgradedAtMs: number | null;
  productNumbers: ProductNumberCache;
  rules: RulesCache;
  shopperKeys: KeyCache;
  markFilter: MarkFilter;
  /** Takes the database as it is after a break. Whoever remembers anything of it must start again. */
  reopen(): Promise<void>;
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

const UNFINISHED_RESTORE =
  "the shop's tables are missing or half restored. If the restore has ended, start bestboard again";

async function findOrCreateShop(
  db: Db,
  timeZone: string | undefined,
): Promise<Pick<Ledger, 'shopId' | 'calendar' | 'upgradedAtMs'>> {
  const findShop = () => db.selectFrom('shop').selectAll().executeTakeFirst();
  if (timeZone !== undefined && !(await findShop())) {
    await db
      .insertInto('shop')
      .values({ shop_id: randomBytes(6).toString('hex'), time_zone: new Calendar(timeZone).timeZone })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const shop = await findShop();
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

/** Brings the schema up to date, and reads all that holds for as long as the database stays the same. */
async function enter(ledger: Ledger, unchecked: Db, timeZone: string | undefined): Promise<Incarnation> {
  const readShop = async (db: Db) =>
    Object.assign(ledger, await findOrCreateShop(db, timeZone), {
      productNumbers: new ProductNumberCache(),
      rules: new RulesCache(),
      shopperKeys: new KeyCache(),
      markFilter: new MarkFilter(),
    });
  await migrate(unchecked, ledger.pool.schema, (trx) => carryOverFormat1(trx, () => readShop(trx)));
  await settleIn(unchecked);
  const incarnation = await readIncarnation(unchecked);
  if (!incarnation) throw new InputError(UNFINISHED_RESTORE);
  await readShop(unchecked);
  Object.assign(ledger, { boardSpace: incarnation.boardSpace, incarnationId: incarnation.id });
  return incarnation;
}

export async function openLedger({
  databaseUrl,
  schema,
  timeZone,
  config,
  clock,
}: LedgerOptions): Promise<Ledger> {
  const pool = new Pool(databaseUrl, schema);
  const unchecked = createQueryBuilder(pool, (connection, mode) => connection.begin({ mode, isLong: true }));
  let known: Incarnation;
  const ledger = {
    db: createQueryBuilder(pool, (connection, mode) => beginIn(known, connection, mode)),
    pool,
    config,
    clock,
    async reopen() {
      const found = await readIncarnation(unchecked);
      // A dump makes its indexes last. Until then tables may be empty, and a migration would get in its way.
      if (!found || (found.tableId !== known.tableId && found.indexCount < known.indexCount))
        throw new InputError(UNFINISHED_RESTORE);
      if (found.id !== known.id) known = await enter(ledger, unchecked, ledger.calendar.timeZone);
    },
    close: () => pool.close(),
  } as Ledger;
  try {
    known = await enter(ledger, unchecked, timeZone);
    return ledger;
  } catch (error) {
    await pool.close();
    throw error;
  }
}
