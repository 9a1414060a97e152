import type { EventReceipt } from '@bestboard/api';
import type { Bookmark, Ledger } from '@bestboard/ledger';
import {
  type Arrival,
  createEventReader,
  InputError,
  orInputError,
  ROUTES,
  type ShopEvent,
} from '@bestboard/ranking';
import { type Context, mapInTurns } from '@bestboard/runtime';
import { Counter, Gauge } from 'prom-client';
import { EventQueue } from './event-queue.ts';
import { createSaleCheck } from './sale-checks.ts';

/** Stands for a message that is valid in its own format, but no event of ours. */
export const IGNORED = Symbol('ignored');

/** Stands for a message that is no event, and that its adapter has stored: a product, or who a shopper is. */
export const STORED = Symbol('stored');

/** An event that its adapter has read already. */
export class ReadEvent {
  constructor(readonly event: ShopEvent) {}
}

/** An event as it was parsed, the `InputError` of one that could not be, a `ReadEvent`, `IGNORED` or `STORED`. */
export interface Delivery extends Omit<Arrival, 'nowMs'> {
  raw: unknown;
}

type Reading = ShopEvent | InputError | 'accepted' | 'ignored';

const isEvent = (each: Reading): each is ShopEvent =>
  typeof each !== 'string' && !(each instanceof InputError);

/** The one way in for live events, whatever brought them. */
export interface Intake {
  /** Resolves once the accepted events are durable. One bad event never blocks the others. */
  take(source: string, deliveries: readonly Delivery[], bookmark?: Bookmark): Promise<EventReceipt>;
  refuseIfFull(): void;
}

export function createIntake(ledger: Ledger, { clock, metrics }: Context): Intake {
  const readEvent = createEventReader(ledger.config.events, ledger.calendar);
  const checkSale = createSaleCheck(ledger.config.events);
  const queue = new EventQueue(ledger);
  const counter = new Counter({
    name: 'bestboard_events_total',
    help: 'Events received, by source and by what became of them',
    labelNames: ['source', 'outcome'],
    registers: [metrics],
  });
  new Gauge({
    name: 'bestboard_queued_events',
    help: 'Events waiting for PostgreSQL',
    registers: [metrics],
    collect() {
      this.set(queue.length);
    },
  });

  function read(source: string, deliveries: readonly Delivery[]): Promise<Reading[]> {
    const nowMs = clock();
    const route = ROUTES.find((each) => each === source);
    return mapInTurns(deliveries, ({ raw, sentAtMs, typeName, eventId }) => {
      if (raw instanceof InputError) return raw;
      if (raw === IGNORED || raw === STORED) return raw === STORED ? 'accepted' : 'ignored';
      if (raw instanceof ReadEvent) return raw.event;
      return orInputError(() => {
        const event = readEvent(raw, { nowMs, sentAtMs, typeName, eventId, route });
        return event === 'ignored' ? event : checkSale(event, raw as object, typeName);
      });
    });
  }

  async function store(source: string, readings: Reading[], bookmark: Bookmark | undefined) {
    const outcomes = await queue.submit(readings.filter(isEvent), bookmark);
    const receipt: EventReceipt = { accepted: 0, duplicates: 0, ignored: 0, rejected: [] };
    let next = 0;
    readings.forEach((each, index) => {
      const outcome = isEvent(each) ? outcomes[next++] : each;
      if (outcome instanceof InputError) receipt.rejected.push({ index, reason: outcome.message });
      else if (outcome) receipt[outcome === 'duplicate' ? 'duplicates' : outcome]++;
    });
    const { accepted, duplicates: duplicate, ignored, rejected } = receipt;
    for (const [outcome, count] of Object.entries({
      accepted,
      duplicate,
      ignored,
      rejected: rejected.length,
    }))
      counter.inc({ source, outcome }, count);
    return receipt;
  }

  return {
    refuseIfFull: () => queue.refuseIfFull(),
    // An async function would hold the parsed messages until the commit, long enough for the collector to copy them twice.
    take: (source, deliveries, bookmark) =>
      read(source, deliveries).then((readings) => store(source, readings, bookmark)),
  };
}
