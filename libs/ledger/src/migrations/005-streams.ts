export const streamTables = `
-- Who a session is, as a tracker has said outright: its first user, and a guest's own traits.
create table identified_sessions (
  session_key bigint primary key,
  user_key bigint,
  logged_in_at_ms bigint,
  gender text,
  birth_year smallint
);

-- A cart, checkout or order, as both the storefront's tracker and the order system name it. Each fills in its half.
create table checkouts (
  reference text collate "C" primary key,
  session_key bigint,
  buyer_key bigint,                               -- the order's user, else its session
  received_at_ms bigint not null
);
create index on checkouts (buyer_key) where buyer_key is not null and session_key is not null;

-- What a stream of product changes last said, which tells what its next report changes.
create table product_reports (
  product_id text collate "C" primary key,
  updated_at_ms bigint,
  is_delisted boolean not null,
  had_stock boolean not null
);
`;
