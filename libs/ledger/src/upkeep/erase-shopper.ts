import { shopperKey } from '@bestboard/ranking';
import { sql } from 'kysely';
import { isMarkOf } from '../counting/key-set.ts';
import { anyOf } from '../database/bulk.ts';
import { eraseFromExperiments, sessionsInExperiments } from '../experiments/erase.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { sweep } from './sweep.ts';

const shoppersOf = (id: string, sessionIds: string[]) => [
  shopperKey({ userId: id }),
  ...sessionIds.map((sessionId) => shopperKey({ sessionId })),
];

/** Erases a user or session id, and the sessions known to be that user's. Totals stay as they are. */
export async function eraseShopper(ledger: Ledger, id: string): Promise<void> {
  const linked = await sessionsInExperiments(ledger, id);
  const erasedSessions = await write(ledger, async ({ trx }) => {
    const ordered = await trx
      .selectFrom('order_lines')
      .select('session_id')
      .distinct()
      .where('user_id', '=', id)
      .execute();
    const sessionIds = [id, ...linked, ...ordered.flatMap((line) => line.session_id ?? [])];

    await trx
      .updateTable('order_lines')
      .set({ shopper: null, user_id: null, session_id: null })
      .where('user_id', '=', id)
      .execute();
    // Someone else may have signed in during the same session, and their orders stay theirs.
    await trx
      .updateTable('order_lines')
      .set({ session_id: null, shopper: sql`case when user_id is not null then shopper end` })
      .where('session_id', '=', anyOf(sessionIds))
      .execute();
    await trx
      .deleteFrom('votes')
      .where('shopper', '=', anyOf(shoppersOf(id, sessionIds)))
      .execute();
    await trx.deleteFrom('shoppers').where('user_id', '=', id).execute();
    await sql`delete from imported_edits where subject = 'shopper' and id = ${id}`.execute(trx);

    return sessionIds;
  });
  await eraseFromExperiments(ledger, id, erasedSessions);
  await sweep(ledger.db, 'view_marks', isMarkOf(shoppersOf(id, erasedSessions)));
}
