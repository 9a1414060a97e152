import { shopperKey } from '@bestboard/ranking';
import { sql } from 'kysely';
import { MARK_HOUR_DIGITS, markShopperPart } from '../counting/key-set.ts';
import { anyOf } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';
import { eraseFromExperiments, sessionsInExperiments } from '../experiments/erase.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';

/** Hops from each hour that has marks to the next, and deletes the shoppers' range of keys in it. */
async function deleteViewMarks(trx: Db, shoppers: string[]): Promise<void> {
  const key = (prefix: string, filler: string) => sql.raw(`rpad(${prefix}, 32, '${filler}')::uuid`);
  const hourOfKey = sql.raw(`left(key::text, ${MARK_HOUR_DIGITS})`);
  await sql`
    with recursive hours (hour) as (
      (select ${hourOfKey} from view_marks order by key limit 1)
      union all
      select (select ${hourOfKey} from view_marks where key > ${key('hour', 'f')} order by key limit 1)
      from hours where hour is not null
    )
    delete from view_marks where key = any(array(
      select mark.key from hours, unnest(${shoppers.map(markShopperPart)}::text[]) as part,
      lateral (
        select key from view_marks where key between ${key('hour || part', '0')} and ${key('hour || part', 'f')} offset 0
      ) as mark
    ))
  `.execute(trx);
}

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
    const shoppers = [
      shopperKey({ userId: id }),
      ...sessionIds.map((sessionId) => shopperKey({ sessionId })),
    ];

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
    await trx.deleteFrom('votes').where('shopper', '=', anyOf(shoppers)).execute();
    await trx.deleteFrom('shoppers').where('user_id', '=', id).execute();
    await sql`delete from imported_edits where subject = 'shopper' and id = ${id}`.execute(trx);
    await deleteViewMarks(trx, shoppers);
    return sessionIds;
  });
  await eraseFromExperiments(ledger, id, erasedSessions);
}
