import type { TallyRecord } from '@bestboard/boards';
import type { Ledger } from '@bestboard/ledger';
import {
  type BoardSpec,
  getOrAdd,
  groupBy,
  isListed,
  type Listing,
  resolveWindow,
  trendScore,
} from '@bestboard/ranking';
import type { Board, Lane } from '../lane/lane.ts';

/** Boards that rank by the same scores, and differ only in which products they list. */
export interface Source {
  tally: TallyRecord;
  baseline: TallyRecord | undefined;
  /** A product's score on these boards, from its sums in the tally and the baseline. */
  score(sum: number, baselineSum: number): number;
  boards: Board[];
}

export function scoreFunction({ trend, tally }: BoardSpec, { calendar, clock }: Ledger): Source['score'] {
  if (!trend) return (sum) => sum;
  const unit = trend.pointValue / resolveWindow(tally.window, calendar, clock()).divisor;
  return (sum, baselineSum) => trendScore(sum * unit, baselineSum * unit);
}

/** Groups the chosen boards by source, leaving out those whose tallies are still being made. */
export function sourcesOf(lane: Lane, chosen: (board: Board) => boolean): Source[] {
  const ready = [...lane.boards.values()].filter(
    (board) => chosen(board) && board.tallyNames.every((name) => lane.tallies.has(name)),
  );
  const nameOf = ({ tallyNames, spec }: Board) =>
    spec.trend ? `${tallyNames} ${spec.trend.pointValue}` : tallyNames[0];
  return [...groupBy(ready, nameOf).values()].map((boards) => {
    const { tallyNames, spec } = boards[0] as Board;
    const [tally, baseline] = tallyNames.map((name) => lane.tallies.get(name));
    return { tally: tally as TallyRecord, baseline, score: scoreFunction(spec, lane.tools.ledger), boards };
  });
}

/** Scores for products whose sums in the tally are known, or are looked up. */
export async function scoresOf(
  lane: Lane,
  source: Source,
  productIds: readonly string[],
  sums?: number[],
): Promise<number[]> {
  const own = sums ?? (await lane.store.scores(source.tally.columns[0].key, productIds));
  if (!source.baseline) return own;
  const before = await lane.store.scores(source.baseline.columns[0].key, productIds);
  return own.map((sum, index) => source.score(sum, before[index] ?? 0));
}

/** Finds which of `candidates` list a product. Products share few listings, so each is tested once. */
export function createListers<Candidate extends { spec: BoardSpec }>(
  candidates: readonly Candidate[],
): (listing: Listing) => Candidate[] {
  const byListing = new Map<Listing, Candidate[]>();
  return (listing) =>
    byListing.get(listing) ??
    getOrAdd(byListing, listing, () => candidates.filter(({ spec }) => isListed(listing, spec)));
}
