import type { GenderFacet, Signal } from '@bestboard/ranking';
import type { ColumnType, Generated, Kysely } from 'kysely';
import type { ExclusionTerms } from '../exclusions/rules.ts';
import type { TallySums } from '../recount/tally.ts';

/** How an import read one file, in hashes: of its bytes, of the columns and options, and of its rows by their type. */
export interface FileReading {
  content: string;
  terms: string;
  rowsByType: Record<string, number>;
  /** What its types and statuses were taken for. */
  meanings?: Record<string, string>;
}

/** What the query builder needs of the tables that `migrations/` leaves. The reasons for their columns are there. */
export interface Tables {
  shop: {
    shop_id: string;
    time_zone: string;
    generation: Generated<number>;
    has_boards: Generated<boolean>;
    pruned_at_ms: Generated<number>;
    upgraded_at_ms: number | null;
    journal_from_ms: Generated<number>;
  };
  home: { board_space: string; place: string };
  ledger_head: {
    seq: number;
    token: number;
    catalogue_seq: number;
    rules_token: string;
    last_shopper_key: number;
    keys_token: string;
    marks_token: string;
    last_mark_day: number;
    currency: string | null;
    currency_import_id: number | null;
  };
  log: {
    seq: number;
    parent_token: number;
    signals: string;
    engagement: Buffer;
    sales: Buffer;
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
    amounts: Buffer;
  };
  shopper_keys: { key: number; id: string; first_seen_ms: number | null; seen_day: number | null };
  logins: { user_key: number; session_key: number };
  identified_sessions: {
    session_key: number;
    user_key: number | null;
    logged_in_at_ms: number | null;
    gender: GenderFacet | null;
    birth_year: number | null;
  };
  checkouts: { session_key: number | null; buyer_key: number | null };
  erased_shoppers: { key: number | null; id_hash: string | null; erased_at_ms: number };
  votes: { occurred_at_ms: number };
  order_lines: {
    order_id: string;
    sku: string;
    product_id: string;
    /** JSON. */
    statements: string;
    holder: number;
    user_key: number;
    session_key: number;
    occurred_at_ms: number;
    cell: number;
    quantity_left: number | null;
    revenue_left: number;
    actors: number[];
    imports: number[] | null;
    returned_by: number;
    returned_day: number | null;
  };
  exclusions: {
    exclusion_id: Generated<number>;
    created_at_ms: number;
    lifted_at_ms: number | null;
    terms: ExclusionTerms;
    shopper_keys: Buffer | null;
    keys_token: string;
    has_erased: boolean;
    taken: Generated<TallySums>;
  };
  recounts: {
    recount_id: Generated<number>;
    exclusion_id: number | null;
    import_id: number | null;
    moves: string | null;
    progress: Generated<number>;
  };
  experiment_exposures: {
    experiment_id: number;
    users: Buffer;
    sessions: Buffer;
    times: Buffer;
    variants: Buffer;
  };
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
    taken_down: boolean;
    removed: boolean;
    seq: number;
  };
  product_reports: {
    product_id: string;
    updated_at_ms: number | null;
    is_delisted: boolean;
    had_stock: boolean;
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
    readings: ColumnType<FileReading[] | null, string, never>;
  };
  imported_edits: {
    import_id: number;
    subject: 'product' | 'shopper';
    id: string;
    before: unknown;
    after: unknown;
  };
  api_keys: { name: string; role: string; hash: string; created_at_ms: number };
  revoked_built_in_keys: { name: string };
  audit: {
    audit_id: Generated<number>;
    at_ms: number;
    key_name: string;
    action: string;
    details: Record<string, unknown>;
    token: string | null;
  };
  kafka_offsets: {
    group_id: string;
    topic: string;
    partition: number;
    reader: string;
    write_number: number;
    pass: string | null;
    next_offset: number | null;
    skipped_in_a_row: number | null;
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
