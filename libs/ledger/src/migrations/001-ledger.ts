export const ledgerTables = `
create table shop (
  shop_id text not null,                          -- keeps this shop's Redis keys apart from others'
  time_zone text not null,
  generation integer not null default 0,          -- raised to have Redis made again
  has_boards boolean not null default false,      -- a ranker has run, so an empty Redis is a loss
  pruned_at_ms bigint not null default 0
);
create unique index shop_has_one_row on shop ((true));

-- Every writer locks this row first, so entries commit in the order of their numbers.
create table log_head (seq bigint not null, catalogue_seq bigint not null);
insert into log_head values (0, 0);

-- What each transaction did to the signals, as JSON lists of slices.
create table log (
  seq bigint primary key,
  engagement text not null,
  sales text not null,
  change_count integer not null,
  event_count integer not null,
  written_at timestamptz not null default now()
);
alter table log alter engagement set storage external, alter sales set storage external;

-- The log summed up to folded_seq. Recent time is in slot rows; older time in both hour and day rows.
create table totals_head (folded_seq bigint not null);
insert into totals_head values (0);
create table totals (
  grain text collate "C" not null,
  start_ms bigint not null,
  signal text collate "C" not null,
  cell smallint not null,
  block smallint not null,
  amounts text not null,                          -- JSON: product ids and amounts in turn
  primary key (grain, start_ms, signal, cell, block)
);
alter table totals alter amounts set storage external;
create table counted_products (product_id text collate "C" primary key, first_ms bigint not null);

-- Keys are 128-bit hashes. Rows of an import are kept for good; the others expire.
-- A hash index costs half of what a B-tree does. It cannot be unique, but only one writer adds keys at a time.
create table event_ids (key uuid not null, received_minute integer not null, import_id integer);
create index on event_ids using hash (key);
create index on event_ids (import_id) where import_id is not null;
create table view_marks (key uuid not null, received_minute integer not null, import_id integer);
create index on view_marks using hash (key);
create index on view_marks (import_id) where import_id is not null;

-- A shopper's standing like or unlike from live events (import_id 0) and from each import.
create table votes (
  shopper text collate "C" not null,
  product_id text collate "C" not null,
  import_id integer not null,
  occurred_at_ms bigint not null,
  cell smallint not null,
  liked boolean not null,
  primary key (shopper, product_id, import_id)
);
create index on votes (product_id);
create index on votes (import_id) where import_id <> 0;

create table order_lines (
  order_id text collate "C" not null,
  sku text collate "C" not null,                  -- the id in the event: the product's or a variant's
  product_id text collate "C" not null,
  occurred_at_ms bigint not null,
  cell smallint not null,
  quantity bigint not null,
  amount double precision not null,
  quantity_left bigint not null,
  revenue_left double precision not null,
  shopper text collate "C",                       -- for cancels with no order: '' if it had no order id either, null if none may match
  user_id text collate "C",
  session_id text collate "C",
  import_id integer,
  primary key (order_id, sku)
);
create index on order_lines (product_id, shopper, occurred_at_ms);
create index on order_lines (user_id) where user_id is not null;
create index on order_lines (session_id) where session_id is not null;
create index on order_lines (import_id) where import_id is not null;

-- Kept apart from the lines, since a cancel may arrive before its order.
create table cancels (order_id text collate "C" not null, sku text collate "C", quantity bigint, import_id integer);
create index on cancels (order_id);
create index on cancels (sku);
create index on cancels (import_id) where import_id is not null;

-- An import's views, carts and likes by no shopper, which leave no row of their own to undo.
create table imported_changes (import_id integer not null, slices text not null);
create index on imported_changes (import_id);

create table shoppers (user_id text collate "C" primary key, gender text not null, birth_year smallint);

-- seq is the log entry of the row's last change, by which servers follow the catalogue.
create table products (
  product_id text collate "C" primary key,
  name text,
  brand text,
  price double precision,
  image_url text,
  url text,
  categories text[] not null,
  sold_out boolean not null,
  hidden boolean not null,
  removed boolean not null,
  seq bigint not null
);
create index on products (seq, product_id);
create table variants (variant_id text collate "C" primary key, product_id text collate "C" not null);
create index on variants (product_id);

-- Every category ever used, so that an emptied one gives an empty board and a misspelt one an error.
create table categories (path text collate "C" primary key, seq bigint not null);

create table pins (pin_id integer generated always as identity primary key, pin jsonb not null);
create table pin_changes (
  change_id integer generated always as identity primary key,
  changed_at_ms bigint not null,
  action text not null,
  pin_id integer not null,
  pin jsonb not null
);

create table rejects (
  reject_id bigint generated always as identity primary key,
  rejected_at_ms bigint not null,
  source text not null,
  place text not null,
  reason text not null
);
`;
