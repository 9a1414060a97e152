import type { Shopper } from '@bestboard/ranking';
import { type RawBuilder, sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import { asSession, asUser } from './ids.ts';

type Traits = Pick<Tables['identified_sessions'], 'gender' | 'birth_year'>;

/** The traits that a session gave as a guest, and those of the user who logged in. */
interface SessionProfiles {
  guest: Traits;
  user: Traits;
}

/** `sessions` has an `id` and a `session_key`. Of several rows for one id, the one with the highest `rank` stands. */
async function readProfilesOf(trx: Db, sessions: RawBuilder<unknown>): Promise<Map<string, SessionProfiles>> {
  const { rows } = await sql<
    Traits & { id: string; user_gender: Traits['gender']; user_birth_year: number | null }
  >`
    select session.id, said.gender, said.birth_year, profile.gender as user_gender, profile.birth_year as user_birth_year
    from (${sessions}) as session
    join identified_sessions as said using (session_key)
    left join shopper_keys as login on login.key = said.user_key and starts_with(login.id, ${asUser('')})
    left join shoppers as profile on profile.user_id = substr(login.id, 3)
    order by session.rank
  `.execute(trx);
  return new Map(
    rows.map((row) => [
      row.id,
      { guest: row, user: { gender: row.user_gender, birth_year: row.user_birth_year } },
    ]),
  );
}

export async function readSessionProfiles(trx: Db, sessionIds: Iterable<string>) {
  const profiles = await readProfilesOf(
    trx,
    sql`select id, key as session_key, 0 as rank
      from ${given([...sessionIds], { id: ['id', asSession] })} join shopper_keys using (id)`,
  );
  return (sessionId: string | undefined) =>
    sessionId === undefined ? undefined : profiles.get(asSession(sessionId));
}

const buyerIdOf = ({ userId, sessionId = '' }: Shopper) =>
  userId === undefined ? asSession(sessionId) : asUser(userId);

/** For the buyers of a hosted checkout: the profiles of the storefront's session that was last tied to each. */
export async function readBuyerProfiles(trx: Db, buyers: readonly Shopper[]) {
  const profiles = await readProfilesOf(
    trx,
    sql`select id, session_key, received_at_ms as rank
      from ${given([...new Set(buyers.map(buyerIdOf))], { id: ['id', (id) => id] })} join shopper_keys using (id)
      join checkouts on buyer_key = key and session_key is not null`,
  );
  return (buyer: Shopper) => profiles.get(buyerIdOf(buyer));
}
