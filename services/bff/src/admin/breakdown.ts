import { type Ledger, readSignals } from '@bestboard/ledger';
import {
  type Algorithm,
  addAmount,
  type BoardSpec,
  cellsOf,
  exactWeights,
  factorAt,
  forEachAmount,
  getOrAdd,
  resolveWindow,
  SIGNALS,
  type Signal,
  type Span,
  type Sums,
  signalsOf,
  storedPerUnit,
  type TallySpec,
  times,
  trendScore,
} from '@bestboard/ranking';

export type SignalCounts = Record<Signal, number>;

/** Where a product's score comes from, in the units that people use. */
export interface Breakdown {
  /** In the period itself. */
  counts: SignalCounts;
  /** With carry-over and decay. */
  counted: SignalCounts;
  points: number;
  /** A trend's points in the window before. */
  pointsBefore: number;
  score: number;
  shares: Partial<SignalCounts>;
}

/** Wants to be told a window's signals bucket by bucket. The buckets follow one another with no gap. */
export interface Timeline {
  buckets: readonly Span[];
  add(signal: Signal, startMs: number, amount: number): void;
}

/** Drops the last digit or two, where dividing by 1,000 leaves its dust. */
export const tidy = (value: number) => Number(value.toPrecision(15));

const mapSignals = (value: (signal: Signal) => number) =>
  Object.fromEntries(SIGNALS.map((signal) => [signal, value(signal)])) as SignalCounts;
export const inUnits = (stored: Sums<Signal> | undefined, divisor = 1) =>
  mapSignals((signal) => tidy(Number(stored?.get(signal) ?? 0) / storedPerUnit(signal) / divisor));

export function pointsOf(counts: SignalCounts, { weights }: Algorithm): number {
  return tidy(SIGNALS.reduce((sum, signal) => sum + counts[signal] * (weights[signal] ?? 0), 0));
}

/** What one of a tally's whole numbers is worth. */
export function scoreUnit(
  { calendar, clock }: Ledger,
  { tally, trend }: BoardSpec,
  algorithm: Algorithm,
): number {
  return trend
    ? 1
    : exactWeights(algorithm.weights).pointValue / resolveWindow(tally.window, calendar, clock()).divisor;
}

/** The span of a window itself, without the day that it carries over. */
export function ownSpan({ calendar, clock }: Ledger, { window }: TallySpec): Span {
  const { carryOver: _carryOver, decay: _decay, ...plain } = window;
  return resolveWindow(plain, calendar, clock()).terms[0] as Span;
}

/** `buckets`, and what lies before and after them of `spans`. */
function cutInto(buckets: readonly Span[], spans: readonly Span[]): readonly Span[] {
  const [first, last] = [buckets[0], buckets.at(-1)];
  if (!first || !last) return spans;
  const outside = spans.flatMap(({ fromMs, toMs }) => [
    { fromMs, toMs: Math.min(toMs, first.fromMs) },
    { fromMs: Math.max(fromMs, last.toMs), toMs },
  ]);
  return [...buckets, ...outside.filter(({ fromMs, toMs }) => fromMs < toMs)];
}

async function sumSignals(
  ledger: Ledger,
  spec: BoardSpec,
  tally: TallySpec,
  productIds: readonly string[],
  atSeq: number,
  timeline?: Timeline,
) {
  const { terms, divisor } = resolveWindow(tally.window, ledger.calendar, ledger.clock());
  const { fromMs } = ownSpan(ledger, tally);
  const sums = new Map<string, { counts: Sums<Signal>; counted: Sums<Signal> }>();
  const sumsOf = (productId: string) =>
    getOrAdd(sums, productId, () => ({ counts: new Map(), counted: new Map() }));
  const query = {
    spans: cutInto(timeline?.buckets ?? [], terms),
    signals: SIGNALS,
    cells: cellsOf(spec.audience),
    productIds: new Set(productIds),
    mayMixCells: productIds.length === 1,
    atSeq,
  };
  await readSignals(ledger, query, ({ signal, startMs, amounts }, sign) =>
    forEachAmount(amounts, (productId, amount) => {
      const { counts, counted } = sumsOf(productId);
      if (startMs >= fromMs) addAmount(counts, signal, sign * amount);
      addAmount(counted, signal, times(sign * amount, factorAt(terms, startMs)));
      timeline?.add(signal, startMs, sign * amount);
    }),
  );
  return productIds
    .map(sumsOf)
    .map(({ counts, counted }) => ({ counts: inUnits(counts), counted: inUnits(counted, divisor) }));
}

/** Each product's signals on a board's window, from PostgreSQL, at the log entry that the board stands at. */
export async function breakDown(
  ledger: Ledger,
  spec: BoardSpec,
  algorithm: Algorithm,
  productIds: readonly string[],
  atSeq: number,
  timeline?: Timeline,
): Promise<Breakdown[]> {
  if (productIds.length === 0) return [];
  const own = await sumSignals(ledger, spec, spec.tally, productIds, atSeq, timeline);
  const before = spec.trend && (await sumSignals(ledger, spec, spec.trend.baseline, productIds, atSeq));
  return own.map(({ counts, counted }, at) => {
    const points = pointsOf(counted, algorithm);
    const pointsBefore = pointsOf(before?.[at]?.counted ?? inUnits(undefined), algorithm);
    const shareOf = (signal: Signal) =>
      points > 0 ? tidy((counted[signal] * (algorithm.weights[signal] ?? 0)) / points) : 0;
    const shares = Object.fromEntries(
      signalsOf(algorithm.weights).map((signal) => [signal, shareOf(signal)]),
    );
    return {
      counts,
      counted,
      points,
      pointsBefore,
      shares,
      score: before ? trendScore(points, pointsBefore) : points,
    };
  });
}
