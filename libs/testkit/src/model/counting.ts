import type { ModelCatalogue } from './catalogue.ts';
import { ModelOrders } from './orders.ts';
import { AGES, type Fact, type Item, type Occasion, type Profile, type SentEvent } from './types.ts';
import { slotOf, type WallClock } from './wall-clock.ts';

const GENDER_NAMES: Record<string, string> = { F: 'F', M: 'M', female: 'F', male: 'M' };

function bandOf(age: number | string | undefined): string {
  if (typeof age === 'number') return AGES[Math.min(4, Math.max(0, Math.floor(age / 10) - 1))] ?? 'ALL';
  return AGES.find((band) => band === age) ?? 'ALL';
}

/** Turns events, in their order of arrival, into facts. It never forgets an event id. */
export class ModelCounting {
  readonly #profiles = new Map<string | undefined, Profile>();
  readonly #seenEvents = new Set<string>();
  readonly #seenVisits = new Set<string>();
  readonly #settled: Fact[] = [];
  readonly #votes: (Fact & { shopper: string })[] = [];
  readonly #orders: ModelOrders;

  constructor(
    private readonly clock: WallClock,
    private readonly catalogue: ModelCatalogue,
  ) {
    this.#orders = new ModelOrders(catalogue);
  }

  putProfiles(profiles: Profile[]): void {
    for (const profile of profiles) this.#profiles.set(profile.userId, profile);
  }

  /** False if the event is rejected. */
  record(event: SentEvent, nowMs: number): boolean {
    const identity = [event.eventId, event.type, event.orderId ?? event.productId].join('\n');
    if (this.#seenEvents.has(identity)) return true;
    const { occurredAt = nowMs } = event;
    if (occurredAt > nowMs + 300_000) return false;
    const atMs = Math.min(occurredAt, nowMs);
    const profile = this.#profiles.get(event.userId);
    const isTaken = this.#count(event, {
      atMs,
      gender: GENDER_NAMES[event.gender ?? profile?.gender ?? ''] ?? 'ALL',
      age: bandOf(event.age ?? (profile && new Date(atMs).getUTCFullYear() - profile.birthYear)),
    });
    if (isTaken) this.#seenEvents.add(identity);
    return isTaken;
  }

  #count(event: SentEvent, occasion: Occasion): boolean {
    const shopper = event.userId ?? event.sessionId;
    if (event.type === 'order' || event.type === 'cancel') return this.#countSale(event, shopper, occasion);
    const productId = this.catalogue.productOf(event.productId ?? '');
    const { atMs, gender, age } = occasion;

    if (event.type === 'view' || event.type === 'cart') {
      if (shopper !== undefined) {
        const visit = [shopper, productId, event.type, this.clock.namesOf(slotOf(atMs)).hour].join('\n');
        if (this.#seenVisits.has(visit)) return true;
        this.#seenVisits.add(visit);
      }
      this.#settled.push({ atMs, gender, age, productId, signal: `${event.type}s`, thousandths: 1000 });
      return true;
    }

    const isLike = event.type === 'like';
    const fact: Fact = { atMs, gender, age, productId, signal: 'likes', thousandths: isLike ? 1000 : 0 };
    if (shopper === undefined) this.#settled.push({ ...fact, thousandths: isLike ? 1000 : -1000 });
    else this.#votes.push({ ...fact, shopper });
    return true;
  }

  #countSale(event: SentEvent, shopper: string | undefined, occasion: Occasion): boolean {
    const items = event.items ?? (event.productId === undefined ? [] : [event as Item]);
    if (event.type === 'order') return this.#orders.order(event, shopper, occasion, items);
    if (event.orderId === undefined)
      return items.map((item) => this.#orders.takeBack(shopper, occasion.atMs, item)).includes(true);
    this.#orders.cancel(event.orderId, items);
    return true;
  }

  facts(): Fact[] {
    const inOrder = this.#votes.toSorted((a, b) => a.atMs - b.atMs || b.thousandths - a.thousandths);
    const latest = new Map(
      inOrder.map((vote) => [`${vote.shopper}\n${this.catalogue.productOf(vote.productId)}`, vote]),
    );
    return this.#settled.concat([...latest.values()], [...this.#orders.facts()]);
  }
}
