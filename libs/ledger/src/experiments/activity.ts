import type { ShopEvent } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Outcome } from '../counting/sales.ts';
import type { Db } from '../database/tables.ts';
import { entryArrays } from './entries.ts';

/** Keeps what a report needs from a batch besides its orders, and only while an experiment runs. */
export async function recordActivity(
  trx: Db,
  events: readonly ShopEvent[],
  outcomes: readonly Outcome[],
  importId: number | null,
) {
  const { rows } = await sql<{ since_ms: number | null }>`
    select min(started_at_ms) as since_ms from experiments where ended_at_ms is null
  `.execute(trx);
  const sinceMs = rows[0]?.since_ms ?? null;
  if (sinceMs === null) return;

  const telling = events.filter(
    ({ type, userId, sessionId, occurredAtMs }, index) =>
      outcomes[index] === 'accepted' &&
      occurredAtMs >= sinceMs &&
      (type === 'view' ? userId || sessionId : userId && sessionId),
  );
  if (telling.length === 0) return;
  const firstMs = telling.reduce((ms, event) => Math.min(ms, event.occurredAtMs), Number.POSITIVE_INFINITY);
  const lastMs = telling.reduce((ms, event) => Math.max(ms, event.occurredAtMs), firstMs);
  const arrays = entryArrays(
    telling,
    ({ occurredAtMs }) => occurredAtMs,
    ({ type }) => Number(type === 'view'),
  );
  await sql`insert into experiment_activity values (${firstMs}, ${lastMs}, ${arrays}, ${importId})`.execute(
    trx,
  );
}
