import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';

/** Where the offsets are kept. Processes that ask at the same time get the same answer only if they share them. */
export interface Location {
  /** Lasts through restarts and failovers, and differs in a copy made by `pg_dump`. */
  database: string;
  /** Differs in a copy of the server's files too, but also after a restart. */
  server: string;
}

export async function readLocation({ db }: Ledger): Promise<Location> {
  const { rows } = await sql<Location>`
    select replace(place, ' ', '-') as database, extract(epoch from pg_postmaster_start_time())::text as server from home
  `.execute(db);
  return rows[0] as Location;
}
