export const accessTables = `
-- The named keys that stand. Revoking one deletes its row, and the audit trail remembers it.
create table api_keys (
  name text collate "C" primary key,
  role text not null,
  hash text not null,
  created_at_ms bigint not null
);
-- The keys of the settings are stored nowhere, so they are revoked by name.
create table revoked_built_in_keys (name text collate "C" primary key);

create table audit (
  audit_id bigint generated always as identity primary key,
  at_ms bigint not null,
  key_name text not null,
  action text not null,
  details json not null,
  token uuid unique                               -- of an entry that was written down elsewhere first, and may come twice
);
create index on audit (at_ms, audit_id);

-- Hidden through the admin API. Catalogue updates set "hidden", and never this.
alter table products add column taken_down boolean not null default false;
`;
