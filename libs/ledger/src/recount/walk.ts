import { NOBODY, WHOLE_ORDER } from '@bestboard/ranking';
import { type RawBuilder, sql } from 'kysely';
import { type AccountId, accountKey } from '../counting/accounts.ts';
import type { Db } from '../database/tables.ts';
import type { Concern, Step } from './phase.ts';

const ROWS_PER_PAGE = 10_000;
const ROWS_PER_STEP = 1000;

export interface Walked extends AccountId {
  occurredAtMs: number;
  /** The keys of the shoppers that bear on the row; `NOBODY` for an anonymous one. */
  actors: number[];
  imports: number[] | null;
}

export interface Walk<Row> {
  table: 'votes' | 'order_lines';
  /** All of `Row` but its holder. */
  fields: RawBuilder<unknown>;
  /** What puts rows of one account and time in order, and how to read it from one. */
  tieBreaks: [column: string, read: (row: Row) => unknown][];
  /** Whether its account's rows may be counted in several steps. */
  standsAlone(row: Row): boolean;
  count(rows: Row[]): Step['count'];
}

function createFilter({ shoppers, anonymous, importId }: Concern): (row: Walked) => boolean {
  return ({ actors, imports }) =>
    (!shoppers || actors.some((key) => shoppers.has(key))) &&
    (!anonymous || actors.includes(NOBODY)) &&
    (importId === undefined || Boolean(imports?.includes(importId)));
}

/** The products whose rows may be concerned. A variant's rows lie with each product that it has belonged to. */
async function productFilter(
  db: Db,
  table: string,
  { productIds, moves }: Concern,
): Promise<RawBuilder<unknown>> {
  if (!productIds) return sql`product_id <> ${WHOLE_ORDER}`;
  if (moves) return sql`product_id = any(${[...productIds]})`;
  const { rows } = await sql<{ owner: string }>`
    select distinct product_id as owner from ${sql.table(table)} where sku <> product_id and sku = any(${[...productIds]})
  `.execute(db);
  return sql`product_id = any(${[...productIds, ...rows.map((row) => row.owner)]})`;
}

/** Goes through a table by account, and makes steps of its concerned rows. */
export async function* walk<Row extends Walked>(
  db: Db,
  { table, fields, tieBreaks, standsAlone, count }: Walk<Row>,
  concern: Concern,
  resumeAt: unknown,
): AsyncGenerator<Step> {
  const isConcerned = createFilter(concern);
  const order = sql.join(
    ['product_id', 'holder', 'occurred_at_ms', ...tieBreaks.map(([column]) => column)].map((name) =>
      sql.id(name),
    ),
  );
  const placeOf = (row: Row) => [
    row.productId,
    row.holder,
    row.occurredAtMs,
    ...tieBreaks.map(([, read]) => read(row)),
  ];
  const among = await productFilter(db, table, concern);
  const estimate = await sql<{
    rows: number;
  }>`select reltuples as rows from pg_class where oid = ${table}::regclass`.execute(db);

  let [after, walkedCount] = (resumeAt ?? [undefined, 0]) as [unknown[] | undefined, number];
  let gathered: Row[] = [];
  let last: Row | undefined;
  const step = (): Step => {
    const rows = gathered;
    gathered = [];
    const share = walkedCount / Math.max(estimate.rows[0]?.rows ?? 0, walkedCount + 1);
    return {
      count: rows.length > 0 ? count(rows) : undefined,
      resumeAt: [last && placeOf(last), walkedCount],
      share,
    };
  };
  for (let sinceStep = 0; ; ) {
    const { rows } = await sql<Row>`
      select holder, ${fields} from ${sql.table(table)}
      where ${among} and ${after ? sql`(${order}) > (${sql.join(after)})` : sql`true`}
      order by ${order} limit ${ROWS_PER_PAGE}
    `.execute(db);
    for (const row of rows) {
      const isDue = gathered.length >= ROWS_PER_STEP || sinceStep >= 10 * ROWS_PER_PAGE;
      if (isDue && last && (standsAlone(row) || accountKey(row) !== accountKey(last))) {
        yield step();
        sinceStep = 0;
      }
      if (isConcerned(row)) gathered.push(row);
      last = row;
      walkedCount++;
      sinceStep++;
    }
    if (!last || rows.length < ROWS_PER_PAGE) break;
    after = placeOf(last);
  }
  if (gathered.length > 0) yield step();
}
