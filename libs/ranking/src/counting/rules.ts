import { getOrAdd } from '../collections.ts';
import type { EventType } from '../events/shop-event.ts';
import { type Actor, type Fact, isAnonymous, type Origin } from './fact.ts';

/** Which facts an exclusion takes out: those that match every part that it has. */
export interface Exclusion {
  id: number;
  shoppers?: ReadonlySet<number> | undefined;
  anonymous?: boolean | undefined;
  productIds?: ReadonlySet<string> | undefined;
  types?: readonly EventType[] | undefined;
  /** Both ends are included. */
  fromMs?: number | undefined;
  toMs?: number | undefined;
}

const isDuring = ({ fromMs, toMs }: Omit<Exclusion, 'id'>, atMs: number) =>
  (fromMs === undefined || atMs >= fromMs) && (toMs === undefined || atMs <= toMs);

export function excludes(exclusion: Omit<Exclusion, 'id'>, fact: Fact): boolean {
  const { shoppers, anonymous, productIds, types } = exclusion;
  return (
    (!shoppers || shoppers.has(fact.user) || shoppers.has(fact.session)) &&
    (!anonymous || isAnonymous(fact)) &&
    (!productIds || productIds.has(fact.productId) || productIds.has(fact.sku)) &&
    (!types || types.includes(fact.type)) &&
    isDuring(exclusion, fact.occurredAtMs)
  );
}

/** Decides which facts count. When it changes, the facts concerned are counted again. */
export class Rules {
  readonly exclusions: readonly Exclusion[];
  readonly undoneImports: ReadonlySet<number>;
  // Each exclusion is filed under its most telling part, so that a fact is tested only against likely ones.
  readonly #byShopper = new Map<number, Exclusion[]>();
  readonly #byProduct = new Map<string, Exclusion[]>();
  readonly #ofAnonymous: Exclusion[] = [];

  constructor(exclusions: readonly Exclusion[], undoneImports: ReadonlySet<number>) {
    this.exclusions = exclusions;
    this.undoneImports = undoneImports;
    for (const exclusion of exclusions) {
      const { shoppers, productIds } = exclusion;
      if (shoppers) for (const key of shoppers) getOrAdd(this.#byShopper, key, () => []).push(exclusion);
      else if (productIds)
        for (const id of productIds) getOrAdd(this.#byProduct, id, () => []).push(exclusion);
      else this.#ofAnonymous.push(exclusion);
    }
  }

  admits(fact: Fact): boolean {
    return this.#stands(fact) && this.exclusionOf(fact) === undefined;
  }

  #stands({ importId, behind }: Origin): boolean {
    return !this.undoneImports.has(importId) && (!behind || behind.every((id) => this.undoneImports.has(id)));
  }

  /** One of the exclusions that take the fact out, if any does. */
  exclusionOf(fact: Fact): Exclusion | undefined {
    if (this.exclusions.length === 0) return undefined;
    const matches = (exclusion: Exclusion) => excludes(exclusion, fact);
    return (
      this.#byShopper.get(fact.user)?.find(matches) ??
      this.#byShopper.get(fact.session)?.find(matches) ??
      this.#byProduct.get(fact.productId)?.find(matches) ??
      this.#byProduct.get(fact.sku)?.find(matches) ??
      (isAnonymous(fact) ? this.#ofAnonymous.find(matches) : undefined)
    );
  }

  /** Whether all that this shopper does at this time is excluded. Such a one is in no experiment. */
  shutsOut({ user, session }: Actor, atMs: number): boolean {
    const isWhole = (exclusion: Exclusion) =>
      !exclusion.productIds && !exclusion.types && isDuring(exclusion, atMs);
    return Boolean(this.#byShopper.get(user)?.some(isWhole) || this.#byShopper.get(session)?.some(isWhole));
  }
}
