export const importTables = `
create table imports (
  import_id integer generated always as identity primary key,
  kind text not null,
  files text[] not null,
  started_at_ms bigint not null,
  state text not null,
  counts jsonb
);

-- A product or shopper before and after an import changed it. "before" is JSON null if it was new.
create table imported_edits (
  import_id integer not null,
  subject text not null,
  id text collate "C" not null,
  before json not null,
  after json not null
);
create index on imported_edits (import_id, subject);
create index on imported_edits (id) where subject = 'shopper';
`;
