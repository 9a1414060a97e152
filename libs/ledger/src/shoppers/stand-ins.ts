import { type Actor, NOBODY, type Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import { readRules } from '../exclusions/rules.ts';
import type { Write } from '../log/write.ts';
import { asSession, asUser, findKeys, insertKeys, type KeyRow, withoutPrefix } from './ids.ts';
import type { KeyCache, RecentRows } from './key-cache.ts';

/** A key's day of receipt is brought up to date this seldom, so that a returning shopper usually costs no write. */
export const SEEN_DAY_STEP = 15;

/** The numbers that stand in for a batch's user and session ids. An id that has none gets one when it is used. */
export class StandIns {
  readonly #write: Write;
  readonly #today: number;
  readonly #lastStoredKey: number;
  readonly #recent: ReturnType<KeyCache['at']>;
  readonly #users = new Map<string, KeyRow>();
  readonly #sessions = new Map<string, KeyRow>();
  readonly #lookedUp: KeyRow[] = [];
  readonly #added: KeyRow[] = [];
  readonly #changed = new Set<KeyRow>();
  readonly #logins = new Map<string, Actor>();

  private constructor(write: Write) {
    this.#write = write;
    this.#today = write.ledger.calendar.dayOf(write.ledger.clock());
    this.#lastStoredKey = write.head.last_shopper_key;
    this.#recent = write.ledger.shopperKeys.at(write.head);
  }

  static async load(write: Write, shoppers: readonly Shopper[]): Promise<StandIns> {
    const standIns = new StandIns(write);
    const rows = standIns.#lookedUp;
    const note = (
      known: Map<string, KeyRow>,
      recent: RecentRows,
      id: string | undefined,
      prefixed: typeof asUser,
    ) => {
      if (id === undefined || known.has(id)) return;
      const cached = recent.get(id);
      // A dry run's snapshot may be older than the cache.
      if (cached && !standIns.isNew(cached.key)) known.set(id, { ...cached });
      else {
        const row = { key: NOBODY, id: prefixed(id), first_seen_ms: null, seen_day: standIns.#today };
        known.set(id, row);
        rows.push(row);
      }
    };
    for (const { userId, sessionId } of shoppers) {
      note(standIns.#users, standIns.#recent.user, userId, asUser);
      note(standIns.#sessions, standIns.#recent.session, sessionId, asSession);
    }
    const { hasErased } = await readRules(write);
    const found = await findKeys(
      write,
      rows.map((row) => row.id),
      hasErased,
    );
    for (const row of rows) {
      const stored = found.get(row.id);
      if (!stored) continue;
      row.key = stored.key;
      row.first_seen_ms = stored.first_seen_ms;
      row.seen_day = stored.seen_day;
    }
    return standIns;
  }

  /** Whether this batch is the first to name the shopper. */
  isNew = (key: number): boolean => key > this.#lastStoredKey;

  #use(row: KeyRow | undefined, atMs: number | undefined, isForGood: boolean): number {
    if (!row) return NOBODY;
    if (row.key === NOBODY) {
      row.key = ++this.#write.head.last_shopper_key;
      this.#added.push(row);
    }
    const isEarlier = atMs !== undefined && atMs < (row.first_seen_ms ?? Number.POSITIVE_INFINITY);
    const lastsLonger = row.seen_day !== null && (isForGood || row.seen_day + SEEN_DAY_STEP < this.#today);
    if (isEarlier) row.first_seen_ms = atMs;
    if (lastsLonger) row.seen_day = isForGood ? null : this.#today;
    if ((isEarlier || lastsLonger) && !this.isNew(row.key)) this.#changed.add(row);
    return row.key;
  }

  /** For a shopper that was loaded, seen at `atMs`. `isForGood` says that the key goes into something kept for good. */
  actorOf({ userId, sessionId }: Shopper, atMs: number | undefined, isForGood: boolean): Actor {
    const user = userId === undefined ? NOBODY : this.#use(this.#users.get(userId), atMs, isForGood);
    const session =
      sessionId === undefined ? NOBODY : this.#use(this.#sessions.get(sessionId), atMs, isForGood);
    if (user !== NOBODY && session !== NOBODY) this.#logins.set(`${user} ${session}`, { user, session });
    return { user, session };
  }

  save(): void {
    const { pipeline } = this.#write;
    insertKeys(this.#write, this.#added);
    if (this.#changed.size > 0) {
      pipeline.send(sql`
        update shopper_keys set first_seen_ms = least(shopper_keys.first_seen_ms, given.first_seen_ms),
          seen_day = case when shopper_keys.seen_day is not null and given.seen_day is not null
            then greatest(shopper_keys.seen_day, given.seen_day) end
        from ${given([...this.#changed], {
          key: ['bigint', (row) => row.key],
          first_seen_ms: ['bigint', (row) => row.first_seen_ms],
          seen_day: ['integer', (row) => row.seen_day],
        })}
        where shopper_keys.key = given.key
      `);
    }
    if (this.#logins.size === 0) return;
    pipeline.send(sql`
      insert into logins select * from ${given([...this.#logins.values()], {
        user_key: ['bigint', (login) => login.user],
        session_key: ['bigint', (login) => login.session],
      })} on conflict do nothing
    `);
  }

  /** Call once the write has committed, to spare later ones the lookups. */
  remember(): void {
    for (const row of this.#lookedUp.concat([...this.#changed])) {
      const { kind, id } = withoutPrefix(row.id);
      if (row.key !== NOBODY) this.#recent[kind].set(id, row);
    }
  }
}
