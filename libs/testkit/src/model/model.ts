import { ModelCatalogue } from './catalogue.ts';
import { ModelCounting } from './counting/counting.ts';
import { ModelScoring } from './scoring.ts';
import { PERIODS, type Pin, type Query, type Ranking } from './types.ts';
import { slotOf, WallClock } from './wall-clock.ts';

const DEEPEST_PREVIOUS_RANK = 1000;

export interface ModelEntry {
  rank: number;
  productId: string;
  previousRank: number | null;
  pinned?: true;
  filled?: true;
  /** Of the board's own entries. */
  score?: number;
}

/** What a shop should show, given all that it was told. */
export class ShopModel {
  readonly clock: WallClock;
  readonly catalogue = new ModelCatalogue();
  readonly counting: ModelCounting;
  readonly pins = new Set<Pin>();

  constructor(
    zone: string,
    readonly rankings: Record<string, Ranking>,
  ) {
    this.clock = new WallClock(zone);
    this.counting = new ModelCounting(this.clock, this.catalogue);
  }

  /** The boards at this time. Take a new view after any change. */
  viewAt(nowMs: number) {
    const scoring = new ModelScoring(this.rankings, this.clock, this.catalogue, this.counting.facts(), nowMs);
    return {
      list: (query: Query) => this.#list(scoring, query),
      /** The ranks that products earned, with neither pins nor fill. */
      ranks: (query: Query) =>
        new Map(scoring.board(query).map(({ productId }, index) => [productId, index + 1])),
      signals: scoring.signals.bind(scoring),
    };
  }

  #list(scoring: ModelScoring, query: Query): ModelEntry[] {
    let entries: Omit<ModelEntry, 'rank' | 'previousRank'>[] = scoring.board(query);
    const pins = this.#pinsOn(query, scoring.nowMs);
    entries = entries.filter((entry) => !pins.some((pin) => pin.productId === entry.productId));
    for (const { productId, place } of pins) entries.splice(place - 1, 0, { productId, pinned: true });
    for (const wider of query.fill ? this.#widerThan(query) : []) {
      const listed = new Set(entries.map((entry) => entry.productId));
      for (const { productId } of scoring.board(wider))
        if (!listed.has(productId)) entries.push({ productId, filled: true });
    }

    const earlier = scoring.board(query, true).slice(0, DEEPEST_PREVIOUS_RANK);
    const previousRanks = new Map(earlier.map(({ productId }, index) => [productId, index + 1]));
    return entries.map((entry, index) => ({
      ...entry,
      rank: index + 1,
      previousRank: previousRanks.get(entry.productId) ?? null,
    }));
  }

  #widerThan(query: Query): Query[] {
    const audiences = [{}, { age: 'ALL' }, { gender: 'ALL' }, { gender: 'ALL', age: 'ALL' }];
    return PERIODS.slice(PERIODS.indexOf(query.period))
      .filter((period) => period !== 'MONTHLY' || !this.rankings[query.ranking]?.trend)
      .flatMap((period) => audiences.map((audience) => ({ ...query, ...audience, period })));
  }

  #pinsOn(query: Query, nowMs: number): Pin[] {
    const isPast =
      query.date && !this.clock.calendar(query.period, query.date, 0).flat().includes(slotOf(nowMs));
    if (isPast) return [];
    const board = { ...query, category: query.category?.join('\n') ?? 'ALL' };
    const facets = ['ranking', 'period', 'gender', 'age', 'category'] as const;
    return [...this.pins]
      .filter((pin) => pin.startsAt <= nowMs && nowMs < pin.endsAt)
      .filter((pin) => facets.every((facet) => pin[facet] === undefined || pin[facet] === board[facet]))
      .filter((pin) => this.catalogue.isListed(pin.productId, query))
      .sort((a, b) => a.place - b.place);
  }
}

export type ModelView = ReturnType<ShopModel['viewAt']>;
