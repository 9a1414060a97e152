import {
  countVisit,
  InputError,
  isVisit,
  judgeVisit,
  NO_IMPORT,
  NOBODY,
  type Origin,
  type Rules,
  type ShopEvent,
  STATE,
  shopperOf,
} from '@bestboard/ranking';
import { MAX_PRODUCT_IDS } from '../catalogue/product-numbers.ts';
import { noteLaterEvents, readRules } from '../exclusions/rules.ts';
import { appendToJournal } from '../journal/append.ts';
import type { NewFact } from '../journal/columns.ts';
import { addMarks, loadMarks } from '../journal/marks.ts';
import type { Ledger } from '../ledger.ts';
import { rehearse, type Write } from '../log/write.ts';
import { type Bookmark, writeAt } from '../offsets/bookmark.ts';
import { NothingToCancelError, SalesDesk } from '../orders/sales-desk.ts';
import { StandIns } from '../shoppers/stand-ins.ts';
import { Claims, originAfter } from './claims.ts';
import { earlyMarkOf } from './early-marks.ts';
import { keyOf, plainKeyOf } from './event-keys.ts';
import { loadLookups, skusOf } from './lookups.ts';
import type { Outcome } from './outcome.ts';
import { castVotes } from './votes.ts';

export interface RecordOptions {
  /** Marks every fact as this import's, so that it is kept for good and can be undone. */
  importId?: number;
  /** Of the Kafka partitions that any of the events came from. */
  bookmarks?: readonly Bookmark[];
}

/** No stored import has this id. */
const DRY_RUN_ID = -1;

const isDefined = (key: string | undefined) => key !== undefined;

/** Gives each visit its state, in the order of arrival, and counts it. */
async function judgeVisits(current: Write, visits: NewFact[], isNew: (shopper: number) => boolean) {
  const { calendar, config } = current.ledger;
  const marks = (
    await loadMarks(
      current,
      visits.filter((visit) => shopperOf(visit) !== NOBODY),
      isNew,
    )
  ).values();
  for (const visit of visits) {
    const own = shopperOf(visit) === NOBODY ? undefined : marks.next().value;
    visit.state = judgeVisit(visit, own, calendar, config.events.countRepeatViews);
    countVisit(visit, 1, current.changes);
  }
}

/** Tells which events have come before, and remembers the others. */
async function loadMemory(
  current: Write,
  events: readonly ShopEvent[],
  keys: readonly (string | undefined)[],
  productOf: (sku: string) => string,
  importId: number,
  rules: Rules,
) {
  const { ledger } = current;
  const isUpgraded = ledger.upgradedAtMs !== null;
  const earlyKeys = isUpgraded
    ? events.map((event) => (event.type === 'cancel' ? plainKeyOf(event) : undefined))
    : [];
  const earlyMarks = isUpgraded ? events.map((event) => earlyMarkOf(ledger, event, productOf)) : [];
  const ids = await Claims.load(
    current,
    'event_ids',
    [...keys, ...earlyKeys].filter(isDefined),
    importId,
    rules,
  );
  const marks = await Claims.load(current, 'early_view_marks', earlyMarks.filter(isDefined), importId, rules);
  return {
    originOf(index: number): Origin | 'duplicate' {
      const own = ids.claimantsOf(keys[index]);
      if (!isUpgraded) return originAfter(own, importId);
      const early = [...ids.claimantsOf(earlyKeys[index]), ...marks.claimantsOf(earlyMarks[index])];
      return originAfter([...own, ...early], importId);
    },
    remember: (index: number) => keys[index] !== undefined && ids.add(keys[index]),
    save: () => ids.save().then(() => marks.save()),
  };
}

/** Works out what a batch does, without writing. `save` then stores all of it. */
async function judgeBatch(
  current: Write,
  events: readonly ShopEvent[],
  keys: readonly (string | undefined)[],
  importId: number,
) {
  const { ledger, trx, products } = current;
  const { rules } = await readRules(current);
  const lookups = await loadLookups(trx, events, ledger.calendar);
  const memory = await loadMemory(current, events, keys, lookups.productOf, importId, rules);
  const fresh = events.filter((_, index) => memory.originOf(index) !== 'duplicate');
  const standIns = await StandIns.load(current, fresh);
  const actorOf = (event: ShopEvent) =>
    standIns.actorOf(
      event,
      event.occurredAtMs,
      importId !== NO_IMPORT || !(event.type === 'view' || event.type === 'cart'),
    );
  const desk = await SalesDesk.open(current, fresh, actorOf, lookups, rules);

  const factsByEvent: (NewFact[] | undefined)[] = [];
  const outcomes = events.map((event, index): Outcome => {
    const origin = memory.originOf(index);
    if (origin === 'duplicate') return origin;
    const skus = skusOf(event);
    if (!skus.every((sku) => products.hasRoomFor(sku)))
      return new InputError(`a shop's events may name up to ${MAX_PRODUCT_IDS} different product ids`);
    const { type, occurredAtMs, route } = event;
    const { user, session } = actorOf(event);
    const { behind } = origin;
    const [cell, day] = [lookups.cellOf(event), ledger.calendar.dayOf(occurredAtMs)];
    const facts = (skus.length > 0 ? skus : ['']).map((sku) => {
      const productId = lookups.productOf(sku);
      const fact: NewFact = {
        type,
        sku,
        productId,
        occurredAtMs,
        cell,
        user,
        session,
        importId,
        behind,
        route,
        day,
        state: 0,
      };
      if (rules.admits(fact)) fact.state = STATE.admitted;
      return fact;
    });
    const outcome = 'items' in event ? desk.take(event, facts[0] as NewFact, index) : 'accepted';
    // A rejected event is forgotten, so that it can be sent again, mended, with its id.
    if (outcome instanceof InputError) return outcome;
    memory.remember(index);
    if (outcome === 'accepted' || behind) factsByEvent[index] = facts;
    return behind ? 'duplicate' : outcome;
  });

  const saveSales = await desk.close(outcomes, standIns.isNew);
  const facts = factsByEvent.flatMap((own) => own ?? []);
  await judgeVisits(
    current,
    facts.filter((fact) => fact.state !== 0 && isVisit(fact)),
    standIns.isNew,
  );
  factsByEvent.forEach((own, index) => {
    if (own?.[0]?.state === STATE.admitted && isVisit(own[0])) outcomes[index] = 'duplicate';
  });
  const votes = facts.filter(({ type }) => type === 'like' || type === 'unlike');
  const saveVotes = await castVotes(current, votes, rules, current.changes, standIns.isNew);

  const save = async () => {
    await memory.save();
    await standIns.save();
    await appendToJournal(current, facts);
    await addMarks(
      current,
      facts.filter(({ state }) => state & STATE.marked),
    );
    await saveVotes();
    await saveSales();
    await noteLaterEvents(
      trx,
      facts.filter(({ state, behind }) => state === 0 && !behind),
      rules,
    );
    current.eventCount = outcomes.filter((outcome) => outcome === 'accepted').length;
  };
  return { outcomes, save };
}

/** Counts a batch in the order given, all or nothing. Once it resolves, the accepted events are durable. */
export function recordEvents(
  ledger: Ledger,
  events: readonly ShopEvent[],
  { importId = NO_IMPORT, bookmarks = [] }: RecordOptions = {},
): Promise<Outcome[]> {
  // Worked out before the lock is taken.
  const keys = events.map(keyOf);
  return writeAt(ledger, bookmarks, async (current) => {
    const { outcomes, save } = await judgeBatch(current, events, keys, importId);
    await save();
    return outcomes;
  });
}

/** What `recordEvents` would say. A cancel is given the benefit of the doubt: its order may be in an earlier batch. */
export function previewEvents(ledger: Ledger, events: readonly ShopEvent[]): Promise<Outcome[]> {
  return rehearse(ledger, async (current) => {
    const { outcomes } = await judgeBatch(current, events, events.map(keyOf), DRY_RUN_ID);
    return outcomes.map((outcome) => (outcome instanceof NothingToCancelError ? 'accepted' : outcome));
  });
}
