import { type Actor, NOBODY, type Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import { readRules } from '../exclusions/rules.ts';
import type { Write } from '../log/write.ts';
import { asSession, asUser, findKeys, insertKeys } from './ids.ts';
import type { RecentStandIns, StandIn } from './key-cache.ts';

/** A key's day of receipt is brought up to date this seldom, so that a returning shopper usually costs no write. */
export const SEEN_DAY_STEP = 15;

const prefixedId = ({ kind, id }: StandIn) => (kind === 'user' ? asUser(id) : asSession(id));

/** The numbers that stand in for a batch's user and session ids. An id that has none gets one when it is used. */
export class StandIns {
  readonly #write: Write;
  readonly #today: number;
  readonly #lastStoredKey: number;
  readonly #recent: RecentStandIns;
  readonly #byId = { user: new Map<string, StandIn>(), session: new Map<string, StandIn>() };
  /** In the order of the loaded shoppers. */
  readonly #users: (StandIn | undefined)[] = [];
  readonly #sessions: (StandIn | undefined)[] = [];
  readonly #uncached: StandIn[] = [];
  readonly #added: StandIn[] = [];
  readonly #changed = new Set<StandIn>();
  readonly #logins = new Map<string, Actor>();

  private constructor(write: Write) {
    this.#write = write;
    this.#today = write.ledger.calendar.dayOf(write.ledger.clock());
    this.#lastStoredKey = write.head.last_shopper_key;
    this.#recent = write.ledger.shopperKeys.at(write.head);
  }

  static async load(write: Write, shoppers: readonly Shopper[]): Promise<StandIns> {
    const standIns = new StandIns(write);
    standIns.#note(shoppers);
    const { hasErased } = await readRules(write);
    const ids = standIns.#uncached.map(prefixedId);
    const found = await findKeys(write, ids, hasErased);
    if (found.size === 0) return standIns;
    for (const [at, standIn] of standIns.#uncached.entries()) {
      const stored = found.get(ids[at] as string);
      if (!stored) continue;
      standIn.key = stored.key;
      standIn.firstSeenMs = stored.first_seen_ms;
      standIn.seenDay = stored.seen_day;
    }
    return standIns;
  }

  #note(shoppers: readonly Shopper[]): void {
    for (const { userId, sessionId } of shoppers) {
      this.#users.push(this.#find('user', userId));
      this.#sessions.push(this.#find('session', sessionId));
    }
  }

  #find(kind: StandIn['kind'], id: string | undefined): StandIn | undefined {
    if (id === undefined) return undefined;
    const noted = this.#byId[kind].get(id);
    if (noted) return noted;
    const standIn: StandIn = { kind, id, key: NOBODY, firstSeenMs: null, seenDay: this.#today };
    this.#byId[kind].set(id, standIn);
    // A dry run's snapshot may be older than the cache.
    if (!this.#recent.fillIn(standIn, this.#lastStoredKey)) this.#uncached.push(standIn);
    return standIn;
  }

  /** Whether this batch is the first to name the shopper. */
  isNew = (key: number): boolean => key > this.#lastStoredKey;

  #use(standIn: StandIn | undefined, atMs: number | undefined, isForGood: boolean): number {
    if (!standIn) return NOBODY;
    if (standIn.key === NOBODY) {
      standIn.key = ++this.#write.head.last_shopper_key;
      this.#added.push(standIn);
    }
    const { key, firstSeenMs, seenDay } = standIn;
    const isEarlier = atMs !== undefined && (firstSeenMs === null || atMs < firstSeenMs);
    const lastsLonger = seenDay !== null && (isForGood || seenDay + SEEN_DAY_STEP < this.#today);
    if (isEarlier) standIn.firstSeenMs = atMs;
    if (lastsLonger) standIn.seenDay = isForGood ? null : this.#today;
    if ((isEarlier || lastsLonger) && !this.isNew(key)) this.#changed.add(standIn);
    return key;
  }

  /** For a shopper that was loaded, seen at `atMs`. `isForGood` says that the key goes into something kept for good. */
  actorOf({ userId, sessionId }: Shopper, atMs: number | undefined, isForGood: boolean): Actor {
    const { user, session } = this.#byId;
    return this.#actor(
      userId === undefined ? undefined : user.get(userId),
      sessionId === undefined ? undefined : session.get(sessionId),
      atMs,
      isForGood,
    );
  }

  /** The same for the `index`th of the loaded shoppers, which spares looking their ids up again. */
  actorAt(index: number, atMs: number | undefined, isForGood: boolean): Actor {
    return this.#actor(this.#users[index], this.#sessions[index], atMs, isForGood);
  }

  #actor(
    ofUser: StandIn | undefined,
    ofSession: StandIn | undefined,
    atMs: number | undefined,
    isForGood: boolean,
  ): Actor {
    const user = this.#use(ofUser, atMs, isForGood);
    const session = this.#use(ofSession, atMs, isForGood);
    if (user !== NOBODY && session !== NOBODY) this.#logins.set(`${user} ${session}`, { user, session });
    return { user, session };
  }

  save(): void {
    const { statements } = this.#write;
    insertKeys(
      this.#write,
      this.#added.map((each) => ({
        key: each.key,
        id: prefixedId(each),
        first_seen_ms: each.firstSeenMs,
        seen_day: each.seenDay,
      })),
    );
    if (this.#changed.size > 0) {
      statements.send(sql`
        update shopper_keys set first_seen_ms = least(shopper_keys.first_seen_ms, given.first_seen_ms),
          seen_day = case when shopper_keys.seen_day is not null and given.seen_day is not null
            then greatest(shopper_keys.seen_day, given.seen_day) end
        from ${given([...this.#changed], {
          key: ['bigint', (each) => each.key],
          first_seen_ms: ['bigint', (each) => each.firstSeenMs],
          seen_day: ['integer', (each) => each.seenDay],
        })}
        where shopper_keys.key = given.key
      `);
    }
    if (this.#logins.size === 0) return;
    statements.send(sql`
      insert into logins select * from ${given([...this.#logins.values()], {
        user_key: ['bigint', (login) => login.user],
        session_key: ['bigint', (login) => login.session],
      })} on conflict do nothing
    `);
  }

  /** Call once the write has committed, to spare later ones the lookups. */
  remember(): void {
    for (const standIn of [...this.#uncached, ...this.#changed])
      if (standIn.key !== NOBODY) this.#recent.put(standIn);
  }
}
