import type { GenderFacet, Signal } from '@bestboard/ranking';
import type { Generated, Kysely } from 'kysely';

/** The tables as `migrations/` leaves them. The reasons for their columns are there. */
export interface Tables {
  shop: {
    shop_id: string;
    time_zone: string;
    generation: Generated<number>;
    has_boards: Generated<boolean>;
    pruned_at_ms: Generated<number>;
  };
  log_head: { seq: number; catalogue_seq: number };
  log: {
    seq: number;
    engagement: string;
    sales: string;
    change_count: number;
    event_count: number;
    written_at: Generated<Date>;
  };
  totals_head: { folded_seq: number };
  totals: {
    grain: 'slot' | 'hour' | 'day';
    start_ms: number;
    signal: Signal;
    cell: number;
    block: number;
    amounts: string;
  };
  counted_products: { product_id: string; first_ms: number };
  event_ids: { key: string; received_minute: number; import_id: number | null };
  view_marks: { key: string; received_minute: number; import_id: number | null };
  votes: {
    shopper: string;
    product_id: string;
    import_id: number;
    occurred_at_ms: number;
    cell: number;
    liked: boolean;
  };
  order_lines: {
    order_id: string;
    sku: string;
    product_id: string;
    occurred_at_ms: number;
    cell: number;
    quantity: number;
    amount: number;
    quantity_left: number;
    revenue_left: number;
    shopper: string | null;
    user_id: string | null;
    session_id: string | null;
    import_id: number | null;
  };
  cancels: { order_id: string; sku: string | null; quantity: number | null; import_id: number | null };
  imported_changes: { import_id: number; slices: string };
  shoppers: { user_id: string; gender: GenderFacet; birth_year: number | null };
  products: {
    product_id: string;
    name: string | null;
    brand: string | null;
    price: number | null;
    image_url: string | null;
    url: string | null;
    categories: string[];
    sold_out: boolean;
    hidden: boolean;
    removed: boolean;
    seq: number;
  };
  variants: { variant_id: string; product_id: string };
  categories: { path: string; seq: number };
  pins: { pin_id: Generated<number>; pin: unknown };
  pin_changes: {
    change_id: Generated<number>;
    changed_at_ms: number;
    action: 'created' | 'removed';
    pin_id: number;
    pin: unknown;
  };
  imports: {
    import_id: Generated<number>;
    kind: string;
    files: string[];
    started_at_ms: number;
    state: 'unfinished' | 'done' | 'partly undone' | 'undone';
    counts: { accepted: number; duplicates: number; ignored: number; rejected: number } | null;
  };
  imported_edits: {
    import_id: number;
    subject: 'product' | 'shopper';
    id: string;
    before: unknown;
    after: unknown;
  };
  rejects: {
    reject_id: Generated<number>;
    rejected_at_ms: number;
    source: string;
    place: string;
    reason: string;
  };
}

/** The pool, or a transaction on it. */
export type Db = Kysely<Tables>;
