import { type Actor, OPEN_END_MS, type Rules, STATE } from '@bestboard/ranking';
import { sql } from 'kysely';
import { unpack } from '../database/packed.ts';
import type { Db } from '../database/tables.ts';
import { dayBaseMs, typeOfKind } from '../journal/columns.ts';
import { readJournal } from '../journal/read.ts';
import type { Ledger } from '../ledger.ts';
import type { Experiment } from './experiment.ts';

/** Told of one thing that a shopper did during an experiment. What `value` is depends on the source. */
export type Visitor = (actor: Actor, atMs: number, value: number) => void;

const ROWS_PER_FETCH = 5000;
const EXPOSURE_ROWS_PER_FETCH = 50;

/** The sources of an experiment's figures, as they stand now. `trx` is a snapshot. */
export function doingsOf(
  { calendar, clock }: Ledger,
  trx: Db,
  { id, startedAtMs, endedAtMs }: Experiment,
  rules: Rules,
) {
  const untilMs = endedAtMs ?? OPEN_END_MS;
  return {
    /** The value is the variant's place in the plan. */
    async exposures(visit: Visitor): Promise<void> {
      const rows = trx.selectFrom('experiment_exposures').selectAll().where('experiment_id', '=', id);
      for await (const row of rows.stream(EXPOSURE_ROWS_PER_FETCH)) {
        const [users, sessions, variants] = [row.users, row.sessions, row.variants].map(unpack);
        unpack(row.times).forEach((atMs, at) => {
          const actor = { user: users?.[at] as number, session: sessions?.[at] as number };
          if (atMs <= untilMs && !rules.shutsOut(actor, atMs)) visit(actor, atMs, variants?.[at] as number);
        });
      }
    },

    /** The logins that a tracker has reported, also before the start: a guest may be served lists long after. */
    async logins(visit: Visitor): Promise<void> {
      const rows = trx
        .selectFrom('identified_sessions')
        .select(['user_key as user', 'session_key as session', 'logged_in_at_ms as atMs'])
        .where('logged_in_at_ms', '<=', untilMs)
        .$narrowType<{ user: number; atMs: number }>();
      for await (const login of rows.stream(ROWS_PER_FETCH))
        if (!rules.shutsOut(login, login.atMs)) visit(login, login.atMs, 0);
    },

    /** Each buyer at a hosted checkout, with the storefront's session that they came from. */
    checkouts: () =>
      trx
        .selectFrom('checkouts')
        .select(['buyer_key as buyer', 'session_key as session'])
        .where(sql<boolean>`buyer_key is not null and session_key is not null`)
        .$narrowType<{ buyer: number; session: number }>()
        .stream(ROWS_PER_FETCH),

    /** Every event that counts. The value is 1 for a view, as boards count them, and otherwise 0. */
    async events(visit: Visitor): Promise<void> {
      const days = {
        firstDay: calendar.dayOf(startedAtMs),
        lastDay: calendar.dayOf(endedAtMs ?? clock()) + 1,
      };
      const columns = ['kinds', 'times', 'users', 'sessions', 'states', 'skus'] as const;
      for await (const rows of readJournal(trx, { ...days, columns })) {
        for (const row of rows) {
          const [kinds, times, users, sessions, states, skus] = columns.map((name) =>
            row.column(name),
          ) as Float64Array[];
          states?.forEach((state, at) => {
            const atMs = dayBaseMs(row.day) + (times?.[at] as number);
            if (!(state & STATE.admitted) || atMs < startedAtMs || atMs > untilMs) return;
            // A view of no product was carried over from format 1, which kept only those that counted.
            const isView =
              typeOfKind(kinds?.[at] as number) === 'view' && (state & STATE.counted || skus?.[at] === 0);
            visit({ user: users?.[at] as number, session: sessions?.[at] as number }, atMs, isView ? 1 : 0);
          });
        }
      }
    },

    /** The value is what is left of the line's revenue, in thousandths. */
    async orderLines(visit: Visitor): Promise<void> {
      const lines = trx
        .selectFrom('order_lines')
        .select(['user_key as user', 'session_key as session', 'occurred_at_ms', 'revenue_left'])
        .where(
          sql<boolean>`quantity_left > 0 and holder > 0 and occurred_at_ms between ${startedAtMs} and ${untilMs}`,
        );
      for await (const line of lines.stream(ROWS_PER_FETCH))
        visit(line, line.occurred_at_ms, line.revenue_left);
    },
  };
}
