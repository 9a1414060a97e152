import {
  countVisit,
  InputError,
  isVisit,
  judgeVisit,
  NO_IMPORT,
  type SaleEvent,
  type ShopEvent,
  STATE,
} from '@bestboard/ranking';
import { allFinished } from '@bestboard/runtime';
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
import { keyOf } from './event-keys.ts';
import { loadLookups, skusOf } from './lookups.ts';
import { type Batch, loadMemory } from './memory.ts';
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

/** Gives each visit its state, in the order of arrival, and counts it. */
async function judgeVisits(current: Write, visits: NewFact[], isNew: (shopper: number) => boolean) {
  const { calendar, config } = current.ledger;
  const marks = await loadMarks(current, visits, isNew);
  visits.forEach((visit, index) => {
    visit.state = judgeVisit(visit, marks[index], calendar, config.events.countRepeatViews);
    countVisit(visit, 1, current.changes);
  });
}

/** Turns the events that are news into facts, and hands the sales among them to the desk. */
async function takeEvents(current: Write, batch: Batch) {
  const { ledger, products } = current;
  const { events, importId } = batch;
  const { rules } = await readRules(current);
  const lookingUp = loadLookups(current, events);
  const [lookups, memory, standIns] = await allFinished([
    lookingUp,
    loadMemory(current, batch, lookingUp, rules),
    StandIns.load(current, events),
  ]);
  const isForGood = ({ type }: ShopEvent) => importId !== NO_IMPORT || !(type === 'view' || type === 'cart');
  const actorOf = (sale: SaleEvent) => standIns.actorOf(sale, sale.occurredAtMs, isForGood(sale));
  const sales = events.filter(
    (event, index): event is SaleEvent => 'items' in event && memory.originOf(index) !== 'duplicate',
  );
  const desk = await SalesDesk.open(current, sales, actorOf, lookups, rules);

  const hasRoomFor = (sku: string) => products.hasRoomFor(sku);
  const facts: NewFact[] = [];
  /** For each fact, the index of its event. */
  const sources: number[] = [];
  const outcomes = events.map((event, index): Outcome => {
    const origin = memory.originOf(index);
    if (origin === 'duplicate') return origin;
    const skus = skusOf(event);
    if (!skus.every(hasRoomFor))
      return new InputError(`a shop's events may name up to ${MAX_PRODUCT_IDS} different product ids`);
    const { type, occurredAtMs, route } = event;
    const { user, session } = standIns.actorAt(index, occurredAtMs, isForGood(event));
    const { behind } = origin;
    const cell = lookups.cellOf(event);
    const day = ledger.calendar.dayOf(occurredAtMs);
    const own = (skus.length > 0 ? skus : ['']).map((sku) => {
      const fact: NewFact = {
        type,
        sku,
        productId: lookups.productOf(sku),
        productNumber: 0,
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
    const outcome = 'items' in event ? desk.take(event, own[0] as NewFact, index) : 'accepted';
    // A rejected event is forgotten, so that it can be sent again, mended, with its id.
    if (outcome instanceof InputError) return outcome;
    memory.remember(index);
    if (outcome === 'duplicate' && !behind) return outcome;
    for (const fact of own) {
      fact.productNumber = products.numberOf(fact.productId, day);
      facts.push(fact);
      sources.push(index);
    }
    return behind ? 'duplicate' : outcome;
  });
  return { rules, memory, standIns, desk, facts, sources, outcomes };
}

/** Works out what a batch does, and stores that unless it is a dry run. */
async function countBatch(current: Write, batch: Batch) {
  const { rules, memory, standIns, desk, facts, sources, outcomes } = await takeEvents(current, batch);
  const { isDryRun } = current;
  const visits = facts.filter((fact) => fact.state !== 0 && isVisit(fact));
  const votes = facts.filter(({ type }) => type === 'like' || type === 'unlike');
  const counting = allFinished([
    desk.close(outcomes, standIns.isNew),
    castVotes(current, votes, rules, current.changes, standIns.isNew),
    judgeVisits(current, visits, standIns.isNew),
  ]);
  // These are settled, so PostgreSQL stores them while the counting goes on.
  const storeIds = async () => {
    if (isDryRun) return;
    memory.save();
    standIns.save();
  };
  const [[saveSales, saveVotes]] = await allFinished([counting, storeIds()]);
  facts.forEach((fact, at) => {
    if (fact.state === STATE.admitted && isVisit(fact)) outcomes[sources[at] as number] = 'duplicate';
  });
  if (isDryRun) return { outcomes, standIns };

  addMarks(
    current,
    visits.filter(({ state }) => state & STATE.marked),
  );
  saveVotes();
  appendToJournal(current, facts);
  await saveSales();
  await noteLaterEvents(
    current.trx,
    facts.filter(({ state, behind }) => state === 0 && !behind),
    rules,
  );
  current.eventCount = outcomes.filter((outcome) => outcome === 'accepted').length;
  return { outcomes, standIns };
}

/** Counts a batch in the order given, all or nothing. Once it resolves, the accepted events are durable. */
export async function recordEvents(
  ledger: Ledger,
  events: readonly ShopEvent[],
  { importId = NO_IMPORT, bookmarks = [] }: RecordOptions = {},
): Promise<Outcome[]> {
  // Worked out before the lock is taken.
  const batch = { events, keys: events.map(keyOf), importId };
  const { shopperKeys } = ledger;
  const { outcomes, standIns } = await writeAt(ledger, bookmarks, (current) => countBatch(current, batch));
  // If the ledger was opened anew meanwhile, this commit may belong to a history that is lost.
  if (ledger.shopperKeys === shopperKeys) standIns.remember();
  return outcomes;
}

/** What `recordEvents` would say. A cancel is given the benefit of the doubt: its order may be in an earlier batch. */
export function previewEvents(ledger: Ledger, events: readonly ShopEvent[]): Promise<Outcome[]> {
  return rehearse(ledger, async (current) => {
    const { outcomes } = await countBatch(current, { events, keys: events.map(keyOf), importId: DRY_RUN_ID });
    return outcomes.map((outcome) => (outcome instanceof NothingToCancelError ? 'accepted' : outcome));
  });
}
