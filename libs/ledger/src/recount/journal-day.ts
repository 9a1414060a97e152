import {
  countVisit,
  createMover,
  excludes,
  getOrAdd,
  NOBODY,
  rejudge,
  STATE,
  shopperOf,
} from '@bestboard/ranking';
import type { ProductNumbers } from '../catalogue/product-numbers.ts';
import type { Db } from '../database/tables.ts';
import { FACT_COLUMNS, type JournalRow, type PlacedFact } from '../journal/columns.ts';
import { addMarks, removeMarks } from '../journal/marks.ts';
import { readJournal } from '../journal/read.ts';
import { reviseJournal } from '../journal/revise.ts';
import type { Ledger } from '../ledger.ts';
import type { Concern, Step } from './phase.ts';

const FACTS_PER_STEP = 3000;

/** Facts that must be counted together: one shopper's for one product, or one fact that has no shopper. */
interface Unit {
  facts: PlacedFact[];
  isConcerned: boolean;
}

/** Which of a row's facts to gather. */
export type Picker = (row: JournalRow) => (index: number) => boolean;

/** Some of one day's facts, kept up to date as further ones arrive. */
export class JournalDay {
  readonly #ledger: Ledger;
  readonly #day: number;
  readonly #concern: Concern;
  readonly #pick: Picker;
  readonly #movedProducts: Set<string>;
  readonly #units = new Map<string, Unit>();
  #readUpTo = { rowId: 0, factCount: 0 };

  constructor(ledger: Ledger, day: number, concern: Concern, pick: Picker) {
    this.#ledger = ledger;
    this.#day = day;
    this.#concern = concern;
    this.#pick = pick;
    this.#movedProducts = new Set(concern.moves?.flatMap(({ from, to }) => [from, to]));
  }

  #gather(row: JournalRow, products: ProductNumbers): void {
    const { importId } = this.#concern;
    const isOfImport =
      importId === undefined || row.importId === importId || Boolean(row.behind?.includes(importId));
    const isPicked = this.#pick(row);
    const first = row.rowId === this.#readUpTo.rowId ? this.#readUpTo.factCount : 0;
    for (let index = first; index < row.factCount; index++) {
      if (!isPicked(index)) continue;
      const fact = row.fact(index, products);
      const shopper = shopperOf(fact);
      // Products that trade facts are counted as one unit, since each may free or take a mark of the other's.
      const product = this.#movedProducts.has(fact.productId) ? '\n' : fact.productId;
      const key = shopper === NOBODY ? `\n${row.rowId} ${index}` : `${shopper} ${product}`;
      const unit = getOrAdd(this.#units, key, () => ({ facts: [], isConcerned: false }));
      unit.facts.push(fact);
      unit.isConcerned ||= isOfImport && excludes(this.#concern, fact);
    }
    this.#readUpTo = row;
  }

  async #catchUp(db: Db): Promise<void> {
    const query = {
      firstDay: this.#day,
      lastDay: this.#day,
      columns: FACT_COLUMNS,
      fromRowId: this.#readUpTo.rowId,
    };
    for await (const rows of readJournal(db, query)) {
      const products = await this.#ledger.productNumbers.read(db);
      for (const row of rows) this.#gather(row, products);
    }
  }

  #count(units: readonly Unit[]): Step['count'] {
    const { calendar, config } = this.#ledger;
    const productOf = createMover(this.#concern.moves ?? []);
    return async (write, rules, tally) => {
      // What arrived meanwhile was judged by marks that are about to change.
      await this.#catchUp(write.trx);
      const before: PlacedFact[] = [];
      const after: PlacedFact[] = [];
      for (const { facts } of units) {
        for (const [at, now] of rejudge(
          facts,
          productOf,
          rules,
          calendar,
          config.events.countRepeatViews,
        ).entries()) {
          const stored = facts[at] as PlacedFact;
          if (now.state === stored.state && now.productId === stored.productId) continue;
          before.push(stored);
          after.push(now);
        }
      }
      for (const [facts, sign] of [
        [before, -1],
        [after, 1],
      ] as const) {
        for (const fact of facts) {
          countVisit(fact, sign, tally);
          if (fact.state & STATE.admitted) tally.addEvent(fact, sign);
        }
      }
      return async () => {
        if (after.length === 0) return;
        removeMarks(
          write,
          before.filter(({ state }) => state & STATE.marked),
        );
        addMarks(
          write,
          after.filter(({ state }) => state & STATE.marked),
          true,
        );
        await reviseJournal(write, this.#day, after);
      };
    };
  }

  /** Units come in their order of arrival, so that a step touches few rows. Each comes with the share then done. */
  async *steps(): AsyncGenerator<[Step['count'], number]> {
    await this.#catchUp(this.#ledger.db);
    const concerned = [...this.#units.values()].filter((unit) => unit.isConcerned);
    for (let from = 0, to = 0; from < concerned.length; from = to) {
      for (let factCount = 0; to < concerned.length && factCount < FACTS_PER_STEP; to++)
        factCount += concerned[to]?.facts.length ?? 0;
      // Most of the catching up is done before the lock is taken.
      await this.#catchUp(this.#ledger.db);
      yield [this.#count(concerned.slice(from, to)), to / concerned.length];
    }
  }
}
