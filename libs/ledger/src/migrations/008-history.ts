export const historyTables = `
-- After a restore, log numbers are used again. A random token tells which entry a number stands for.
alter table ledger_head add token bigint not null default 0;
alter table log add parent_token bigint not null default 0;

-- Now a time, for the same reason.
alter table shop alter generation type bigint;

-- Each transaction checks this row's version, so it must change only when every process has to start again.
create table home (
  board_space text not null,                      -- keeps this database's Redis keys apart from its copies'
  place text not null                             -- the server, database and table that the name was chosen in
);
create unique index home_has_one_row on home ((true));
insert into home values (coalesce((select shop_id from shop), ''), '');
`;
