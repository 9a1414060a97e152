/** Format 2. What has to be converted is set aside in `format1_` tables, which `format-1/carry-over.ts` empties. */
export const journalTables = `
-- Under a new name, so that a server of format 1 which is still running can write nothing.
alter table log_head rename to ledger_head;
alter table ledger_head
  add rules_token text not null default '',       -- new whenever an exclusion or an undo changes which facts count
  add last_shopper_key bigint not null default 1,
  add keys_token text not null default '',        -- new whenever a row of shopper_keys is deleted
  add marks_token text not null default '',       -- new whenever another process than the last adds to visit_marks
  add last_mark_day integer not null default 0,   -- no row of visit_marks has a later day
  add currency text,                              -- the first that an order named
  add currency_import_id integer;                 -- the import that named it, while nothing else has
alter table shop
  add upgraded_at_ms bigint,                      -- when it left format 1, if it had history then
  add journal_from_ms bigint not null default 0;  -- the journal may lack live events from before this

create table format1_log as select engagement from log where seq > (select folded_seq from totals_head);
delete from log;
update totals_head set folded_seq = (select seq from ledger_head);
alter table log
  drop engagement,
  drop sales,
  add signals text not null,                      -- names, between commas
  add engagement bytea not null,                  -- packed slices, as log/slices.ts has them
  add sales bytea not null;
alter table log alter engagement set storage external, alter sales set storage external;

alter table totals rename to format1_totals;
alter table votes rename to format1_votes;
alter table order_lines rename to format1_order_lines;
alter table cancels rename to format1_cancels;
alter table imported_changes rename to format1_imported_changes;
alter table experiment_exposures rename to format1_exposures;
alter table experiment_activity rename to format1_activity;
drop table counted_products, experiment_erasures;

-- Format 1's marks are hashes, so they stay as they are until they expire. Each starts with a hash of its shopper.
alter table view_marks rename to early_view_marks;
drop index view_marks_key_idx;
create index on early_view_marks (key);

-- Numbers run from 1 with no gap. The stamp tells a process whether its copy is of this very database.
create table product_numbers (
  number integer primary key,
  product_id text collate "C" not null,
  first_day integer not null,
  stamp integer not null
);

-- The only link from an id to what a shopper did. An id starts with u: or s:, or with x: if only its hash is kept.
create table shopper_keys (
  key bigint primary key,
  id text collate "C" not null,
  first_seen_ms bigint,
  seen_day integer                                -- about when it was last received; null to keep it for good
) with (fillfactor = 90);
create index on shopper_keys using hash (id);
create table logins (user_key bigint, session_key bigint, primary key (user_key, session_key));
-- For experiments: keys to leave out, and for a day the hashes of ids whose exposures may still be in a server's memory.
create table erased_shoppers (key bigint, id_hash text, erased_at_ms bigint not null);
create index on erased_shoppers (erased_at_ms);

-- Every event, by its local day and in its order of arrival. Each bytea is a packed column: see journal/columns.ts.
create table journal (
  day integer not null,
  row_id bigint generated always as identity,
  import_id integer not null,
  behind integer[],
  received_at_ms bigint not null,
  fact_count integer not null,
  kinds bytea not null,
  times bytea not null,
  waits bytea not null,
  skus bytea not null,
  users bytea not null,
  sessions bytea not null,
  cells bytea not null,
  products bytea not null,
  states bytea not null,
  primary key (day, row_id)
);
alter table journal alter kinds set storage external, alter times set storage external,
  alter waits set storage external, alter skus set storage external, alter users set storage external,
  alter sessions set storage external, alter cells set storage external, alter products set storage external,
  alter states set storage external;

-- The hours in which a shopper has viewed or carted a product. It serves both views and viewers.
create table visit_marks (
  shopper bigint not null,
  day integer not null,
  product integer not null,
  mark smallint not null,
  received_day integer,                           -- null for an import's, which is kept for good
  primary key (day, shopper, product, mark)
);

-- Every like and unlike. Of a known shopper's for one product, one is standing.
create table votes (
  vote_id bigint generated always as identity,
  holder bigint not null,                         -- the shopper, or 0
  user_key bigint not null,
  session_key bigint not null,
  occurred_at_ms bigint not null,
  received_at_ms bigint,
  cell integer not null,
  import_id integer not null,
  liked boolean not null,
  standing boolean not null,
  product_id text collate "C" not null,
  sku text collate "C" not null,
  behind integer[],
  constraint votes_by_account primary key (product_id, holder, occurred_at_ms, vote_id)
);

-- What was said about one id in one order, and the line that follows from it.
create table order_lines (
  order_id text collate "C" not null,
  sku text collate "C" not null,                  -- the id in the event, or '' for cancels of the whole order
  product_id text collate "C" not null,
  statements json not null,
  holder bigint not null,                         -- the shopper; else 0 with no order id either, else -1
  user_key bigint not null,
  session_key bigint not null,
  occurred_at_ms bigint not null,
  cell integer not null,
  quantity_left bigint,                           -- in thousandths, like revenue_left; null if there is no line
  revenue_left double precision not null,
  actors bigint[] not null,                       -- the keys and imports in its statements, to find it for a recount
  imports integer[],
  returned_by smallint not null,                  -- a bit for each route that has reported a return
  returned_day integer,                           -- the day of the last of those
  constraint order_lines_by_order primary key (order_id, sku)
);
create index order_lines_by_account on order_lines (product_id, holder, occurred_at_ms);
create index order_lines_with_returns on order_lines (product_id, holder, returned_day) where returned_by <> 0;

-- The log summed. amounts is packed: product numbers and their amounts in turn.
create table totals (
  grain text collate "C" not null,
  start_ms bigint not null,
  signal text collate "C" not null,
  cell integer not null,
  block smallint not null,
  amounts bytea not null,
  constraint totals_by_time primary key (grain, start_ms, signal, cell, block)
);
alter table totals alter amounts set storage external;

create table exclusions (
  exclusion_id integer generated always as identity primary key,
  created_at_ms bigint not null,
  lifted_at_ms bigint,
  terms jsonb not null,
  shopper_keys bytea,                             -- packed
  keys_token text not null,                       -- new whenever shopper_keys changes
  has_erased boolean not null default false,
  taken jsonb not null default '{}',
  later_events bigint not null default 0
);

-- Facts to count again, done one after another. Whoever has claimed the first one works on it.
create table recounts (
  recount_id integer generated always as identity primary key,
  exclusion_id integer,
  import_id integer,
  moves jsonb,
  place jsonb,
  progress real not null default 0,
  runner text,
  claimed_until timestamptz
);

-- Who was served which variant, by its place in the plan: a batch in each row, as packed columns.
create table experiment_exposures (
  experiment_id integer not null references experiments,
  row_id bigint generated always as identity,
  users bytea not null,
  sessions bytea not null,
  times bytea not null,
  variants bytea not null,
  primary key (experiment_id, row_id)
);
`;
