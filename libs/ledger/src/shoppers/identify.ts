import { type GenderFacet, NOBODY, type Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { asSession, asUser } from './ids.ts';
import { writeShoppers } from './profiles.ts';
import { StandIns } from './stand-ins.ts';

/** What a tracker says of a shopper, apart from any event. The traits are the user's, or else the session's. */
export interface Identity extends Shopper {
  atMs: number;
  gender?: GenderFacet | undefined;
  birthYear?: number | undefined;
}

type Row = Tables['identified_sessions'];

/** Stores the traits, and ties each session to its user for profiles, experiments and erasure. */
export async function identify(ledger: Ledger, identities: readonly Identity[]): Promise<void> {
  if (identities.length === 0) return;
  await write(ledger, async (current) => {
    const { trx } = current;
    const profiles = identities.flatMap(({ userId, gender, birthYear }) =>
      userId !== undefined && (gender || birthYear) ? { userId, gender, birthYear } : [],
    );
    if (profiles.length > 0) await writeShoppers(current, profiles);

    const inSessions = identities.filter(({ sessionId }) => sessionId !== undefined);
    const standIns = await StandIns.load(current, inSessions);
    const actors = inSessions.map((identity) => ({
      ...identity,
      ...standIns.actorOf(identity, identity.atMs, false),
    }));
    await standIns.save();
    const sessionKeys = anyOf(
      actors.map(({ session }) => session),
      'bigint',
    );
    const stored = await trx
      .selectFrom('identified_sessions')
      .selectAll()
      .where('session_key', '=', sessionKeys)
      .execute();
    const rows = new Map(stored.map((row) => [row.session_key, row]));
    for (const { user, session, atMs, gender, birthYear } of actors) {
      const row: Row = rows.get(session) ?? {
        session_key: session,
        user_key: null,
        logged_in_at_ms: null,
        gender: null,
        birth_year: null,
      };
      if (user === NOBODY)
        Object.assign(row, { gender: gender ?? row.gender, birth_year: birthYear ?? row.birth_year });
      else if (atMs < (row.logged_in_at_ms ?? Number.POSITIVE_INFINITY))
        Object.assign(row, { user_key: user, logged_in_at_ms: atMs });
      rows.set(session, row);
    }
    await sql`
      insert into identified_sessions
      select * from json_populate_recordset(null::identified_sessions, ${JSON.stringify([...rows.values()])})
      on conflict (session_key) do update set (user_key, logged_in_at_ms, gender, birth_year) =
        (excluded.user_key, excluded.logged_in_at_ms, excluded.gender, excluded.birth_year)
      where identified_sessions is distinct from excluded
    `.execute(trx);
  });
}

/** By session id: the traits that it gave as a guest, and those of the user who logged in. */
export async function readSessionProfiles(trx: Db, sessionIds: Iterable<string>) {
  type Traits = Pick<Row, 'gender' | 'birth_year'>;
  const { rows } = await sql<
    Traits & { id: string; user_gender: Traits['gender']; user_birth_year: number | null }
  >`
    select session.id, said.gender, said.birth_year, profile.gender as user_gender, profile.birth_year as user_birth_year
    from ${given([...sessionIds], { id: ['id', asSession] })}
    join shopper_keys as session using (id)
    join identified_sessions as said on said.session_key = session.key
    left join shopper_keys as login on login.key = said.user_key and starts_with(login.id, ${asUser('')})
    left join shoppers as profile on profile.user_id = substr(login.id, 3)
  `.execute(trx);
  return new Map(
    rows.map((row) => [
      row.id.slice(2),
      { guest: row, user: { gender: row.user_gender, birth_year: row.user_birth_year } },
    ]),
  );
}
