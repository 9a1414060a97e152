import type { EventType } from '../events/shop-event.ts';
import type { Placement } from './changes.ts';

/** The stand-in key of an id that the event did not have. */
export const NOBODY = 0;
/** The user of an event from before the journal, whose shopper was not kept. It is not known to be anonymous. */
export const FORGOTTEN = 1;

/** An event's user and session, by the numbers that stand in for their ids. */
export interface Actor {
  user: number;
  session: number;
}

export const NO_IMPORT = 0;

export interface Origin {
  importId: number;
  /** The imports that had brought the same event before. It counts only once they are all undone. */
  behind?: readonly number[] | undefined;
}

/** `sku` is the id as the event gave it, and `productId` what it counts for: they differ for a variant. */
export interface Named {
  sku: string;
  productId: string;
}

/** What is kept of an event, or of one item of it. Every signal is derived from these. */
export interface Fact extends Placement, Named, Actor, Origin {
  type: EventType;
}

/** The user, else the session, else `NOBODY`. */
export function shopperOf({ user, session }: Actor): number {
  return user > FORGOTTEN ? user : session;
}

export const isAnonymous = ({ user, session }: Actor) => user === NOBODY && session === NOBODY;

/** Facts that count for `from` are to count for `to`: all of them, or only those that named `sku`. */
export interface Move {
  from: string;
  to: string;
  sku?: string;
}

/** Gives the product that a fact counts for after the moves. */
export function createMover(moves: readonly Move[]): (named: Named) => string {
  const targets = new Map(moves.map(({ from, to, sku = '' }) => [`${from}\n${sku}`, to]));
  if (targets.size === 0) return ({ productId }) => productId;
  return ({ productId, sku }) =>
    targets.get(`${productId}\n${sku}`) ?? targets.get(`${productId}\n`) ?? productId;
}
