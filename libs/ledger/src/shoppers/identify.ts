import { type GenderFacet, NOBODY, type Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import type { Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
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
    standIns.save();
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
