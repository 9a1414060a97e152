import { DAY_MS, EVENT_TYPES, type JournalFact, type Origin, ROUTES, type Route } from '@bestboard/ranking';
import type { ProductNumbering, ProductNumbers } from '../catalogue/product-numbers.ts';
import { unpack } from '../database/packed.ts';

export interface NumberedFact extends JournalFact {
  /** Spares looking `productId` up again. */
  productNumber?: number;
}

export interface NewFact extends NumberedFact {
  route: Route | undefined;
}

export const productNumberOf = (fact: NumberedFact, products: ProductNumbering) =>
  fact.productNumber ?? products.numberOf(fact.productId, fact.day);

const ROUTE_ROOM = 8;

/** A local day's times all lie after this, whatever the zone. */
export const dayBaseMs = (day: number) => (day - 1) * DAY_MS;

/** The two columns that a recount may change. */
export const DERIVED_COLUMNS = {
  /** 0 if the fact counts for the id that it named. */
  products: ({ sku, productId, day }: JournalFact, products: ProductNumbering) =>
    productId === sku ? 0 : products.numberOf(productId, day),
  states: (fact: JournalFact) => fact.state,
};

/** Each column holds one small whole number for each fact of its row. */
export const COLUMNS = {
  kinds: ({ type, route = 'live' }) => EVENT_TYPES.indexOf(type) * ROUTE_ROOM + ROUTES.indexOf(route),
  times: ({ occurredAtMs, day }) => occurredAtMs - dayBaseMs(day),
  /** Seconds from the event to its receipt. */
  waits: ({ occurredAtMs }, _, nowMs) => Math.max(0, Math.round((nowMs - occurredAtMs) / 1000)),
  skus: (fact, products) =>
    fact.sku === fact.productId ? productNumberOf(fact, products) : products.numberOf(fact.sku, fact.day),
  users: (fact) => fact.user,
  sessions: (fact) => fact.session,
  cells: (fact) => fact.cell,
  ...DERIVED_COLUMNS,
} satisfies Record<string, (fact: NewFact, products: ProductNumbering, nowMs: number) => number>;

export type Column = keyof typeof COLUMNS;

/** What `JournalRow.fact` needs. */
export const FACT_COLUMNS = (Object.keys(COLUMNS) as Column[]).filter((column) => column !== 'waits');

export const typeOfKind = (kind: number) => EVENT_TYPES[Math.floor(kind / ROUTE_ROOM)] as JournalFact['type'];

export interface StoredRow extends Partial<Record<Column, Buffer>> {
  day: number;
  row_id: number;
  import_id: number;
  behind: number[] | null;
  fact_count: number;
}

/** A fact, and where it lies in its day. */
export interface PlacedFact extends JournalFact {
  rowId: number;
  index: number;
}

/** Facts of one day and origin that arrived one after another. A column is unpacked when it is first asked for. */
export class JournalRow implements Origin {
  readonly day: number;
  readonly rowId: number;
  readonly importId: number;
  readonly behind: number[] | undefined;
  readonly factCount: number;
  readonly #stored: StoredRow;
  readonly #unpacked: Partial<Record<Column, Float64Array>> = {};

  constructor(stored: StoredRow) {
    this.day = stored.day;
    this.rowId = stored.row_id;
    this.importId = stored.import_id;
    this.behind = stored.behind ?? undefined;
    this.factCount = stored.fact_count;
    this.#stored = stored;
  }

  column(name: Column): Float64Array {
    this.#unpacked[name] ??= unpack(this.#stored[name] as Buffer);
    return this.#unpacked[name];
  }

  /** The product that each fact counts for. */
  countedProducts(): Float64Array {
    const skus = this.column('skus');
    return this.column('products').map((product, index) => product || (skus[index] as number));
  }

  /** `products` must have been read after this row was. */
  fact(index: number, { ids }: ProductNumbers): PlacedFact {
    const at = (name: Column) => this.column(name)[index] as number;
    return {
      type: typeOfKind(at('kinds')),
      sku: ids[at('skus')] as string,
      productId: ids[at('products') || at('skus')] as string,
      occurredAtMs: dayBaseMs(this.day) + at('times'),
      cell: at('cells'),
      user: at('users'),
      session: at('sessions'),
      importId: this.importId,
      behind: this.behind,
      day: this.day,
      state: at('states'),
      rowId: this.rowId,
      index,
    };
  }
}
