export const experimentTables = `
create table experiments (
  experiment_id integer generated always as identity primary key,
  ranking text not null,
  plan jsonb not null,
  started_at_ms bigint not null,
  ended_at_ms bigint,
  changed_at timestamptz not null,                -- when the flags that started or ended it were read
  final_totals jsonb                              -- replaces its shoppers' rows once those are deleted
);
create index on experiments (ranking, experiment_id);
create unique index on experiments (ranking) where ended_at_ms is null;

-- The next two hold a whole batch in each row, as parallel arrays, so that an entry costs no index work.
-- Who was served which variant, by its place in the plan.
create table experiment_exposures (
  experiment_id integer not null references experiments,
  user_ids text[] collate "C" not null,
  session_ids text[] collate "C" not null,
  times_ms bigint[] not null,
  variants smallint[] not null
);
create index on experiment_exposures (experiment_id);
alter table experiment_exposures alter user_ids set storage external, alter session_ids set storage external,
  alter times_ms set storage external, alter variants set storage external;

-- While an experiment runs: product views, and other events that tie a session to a user.
create table experiment_activity (
  first_ms bigint not null,
  last_ms bigint not null,
  user_ids text[] collate "C" not null,
  session_ids text[] collate "C" not null,
  times_ms bigint[] not null,
  views smallint[] not null,
  import_id integer
);
create index on experiment_activity (import_id) where import_id is not null;
alter table experiment_activity alter user_ids set storage external, alter session_ids set storage external,
  alter times_ms set storage external, alter views set storage external;

-- Hashes of ids erased lately, so that an exposure still in a server's memory does not bring one back.
create table experiment_erasures (id_hash text not null, erased_at_ms bigint not null);
`;
