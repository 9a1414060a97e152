import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import { LogGapError } from '../log/read.ts';
import { leaveBoardSpace } from './home.ts';
import { HistoryBreakError } from './incarnation.ts';

/** A log entry, told apart from those that had its number before a restore, or have it in a copy. */
export interface Mark {
  seq: number;
  token: number;
}

/** Null if the log has not come so far. Throws if it no longer goes back so far. */
export async function readToken({ db }: Ledger, seq: number): Promise<number | null> {
  const { rows } = await sql<{ token: number | null; is_past: boolean }>`
    select case when seq = ${seq} then token else (select parent_token from log where seq = ${seq + 1}) end as token,
      seq > ${seq} as is_past
    from ledger_head
  `.execute(db);
  const { token = null, is_past: isPast } = rows[0] ?? {};
  if (token === null && isPast) throw new LogGapError(`the log no longer holds entry ${seq + 1}`);
  return token;
}

/**
 * Throws if Redis has followed a log that is not this one. That is either lost or another database's, so the shop
 * leaves those keys alone and moves to new ones, which has every process start again.
 */
export async function assertOwnHistory(ledger: Ledger, mark: Mark): Promise<void> {
  if ((await readToken(ledger, mark.seq)) === mark.token) return;
  await leaveBoardSpace(ledger.db, ledger.boardSpace);
  throw new HistoryBreakError();
}
