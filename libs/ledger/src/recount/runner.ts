import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Move } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import { readRules, selectExclusion } from '../exclusions/rules.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import type { Concern } from './phase.ts';
import { type Place, stepsOf } from './recount.ts';
import { Tally, type TallySums } from './tally.ts';

/** After a crash, another process takes the recount up this much later at most. */
const CLAIM = sql`clock_timestamp() + interval '5 seconds'`;
const RENEW_EVERY_MS = 1000;
const POLL_MS = 50;
const REPORT_EVERY_MS = 250;

interface Claimed {
  recount_id: number;
  exclusion_id: number | null;
  import_id: number | null;
  moves: Move[] | null;
  place: Place | null;
}

class ClaimLostError extends Error {}

async function concernOf(
  db: Db,
  { exclusion_id: exclusionId, import_id: importId, moves }: Claimed,
): Promise<Concern> {
  if (exclusionId !== null) return selectExclusion(db, exclusionId);
  return moves
    ? { moves, productIds: new Set(moves.map((move) => move.from)) }
    : { importId: importId ?? undefined };
}

async function addToTaken(trx: Db, exclusionId: number, sums: TallySums): Promise<void> {
  const standing = sql<boolean>`exclusion_id = ${exclusionId} and lifted_at_ms is null`;
  const row = await trx.selectFrom('exclusions').select('taken').where(standing).executeTakeFirst();
  if (!row) return;
  for (const [name, sum] of Object.entries(sums) as [keyof TallySums, number][])
    row.taken[name] = Number(((row.taken[name] ?? 0) + sum).toFixed(3));
  await trx.updateTable('exclusions').set({ taken: row.taken }).where(standing).execute();
}

async function carryOut(
  ledger: Ledger,
  claimed: Claimed,
  runner: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const isMine = sql`recount_id = ${claimed.recount_id} and runner = ${runner}`;
  const renew = () => sql`update recounts set claimed_until = ${CLAIM} where ${isMine}`.execute(ledger.db);
  // If it fails, so will the next step, which reports why.
  const renewing = setInterval(() => renew().catch(() => {}), RENEW_EVERY_MS);
  try {
    const concern = await concernOf(ledger.db, claimed);
    for await (const { count, place, progress } of stepsOf(ledger, concern, claimed.place ?? undefined)) {
      const advance = async (db: Db) => {
        const { numAffectedRows } = await sql`
          update recounts set place = ${JSON.stringify(place)}, progress = greatest(progress, ${progress}), claimed_until = ${CLAIM}
          where ${isMine}
        `.execute(db);
        if (!numAffectedRows) throw new ClaimLostError();
      };
      if (!count) await advance(ledger.db);
      else {
        await write(ledger, async (current) => {
          await advance(current.trx);
          const tally = new Tally(current.changes);
          await (await count(current, (await readRules(current)).rules, tally))();
          if (claimed.exclusion_id !== null)
            await addToTaken(current.trx, claimed.exclusion_id, tally.sums());
        });
      }
      if (signal?.aborted) return;
    }
    await sql`
      with done as (delete from recounts where ${isMine} returning exclusion_id)
      delete from exclusions where exclusion_id in (select * from done) and lifted_at_ms is not null
    `.execute(ledger.db);
  } catch (error) {
    if (!(error instanceof ClaimLostError)) throw error;
  } finally {
    clearInterval(renewing);
    await sql`update recounts set runner = null, claimed_until = null where ${isMine}`
      .execute(ledger.db)
      .catch(() => {});
  }
}

/** Works on the oldest recount until it is done or `signal` aborts. Tells whether there was one that nobody else had. */
export async function runNextRecount(ledger: Ledger, signal?: AbortSignal): Promise<boolean> {
  const runner = randomUUID();
  const { rows } = await sql<Claimed>`
    update recounts set runner = ${runner}, claimed_until = ${CLAIM}
    where recount_id = (select min(recount_id) from recounts) and (claimed_until is null or claimed_until < clock_timestamp())
    returning recount_id, exclusion_id, import_id, moves, place
  `.execute(ledger.db);
  const [claimed] = rows;
  if (claimed) await carryOut(ledger, claimed, runner, signal);
  return claimed !== undefined;
}

/** Sees a recount through, with those before it, unless `signal` aborts first. A ranker then does the rest. */
export async function finishRecount(
  ledger: Ledger,
  recountId: number | null | undefined,
  signal?: AbortSignal,
  onProgress?: (share: number) => void,
): Promise<void> {
  if (!recountId) return;
  const find = () =>
    ledger.db
      .selectFrom('recounts')
      .select('progress')
      .where('recount_id', '=', recountId)
      .executeTakeFirst();
  const report = () =>
    find().then(
      (queued) => queued && onProgress?.(queued.progress),
      () => {},
    );
  const reporting = onProgress && setInterval(report, REPORT_EVERY_MS);
  try {
    while (!signal?.aborted && (await find()))
      if (!(await runNextRecount(ledger, signal))) await delay(POLL_MS);
  } finally {
    clearInterval(reporting);
  }
}

/** Runs a write, and then sees through the recount that it has queued, if any. */
export async function writeAndRecount<Result>(
  ledger: Ledger,
  work: (write: Write) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const { result, recountId } = await write(ledger, async (current) => ({
    result: await work(current),
    recountId: current.recountId,
  }));
  await finishRecount(ledger, recountId, signal);
  return result;
}
