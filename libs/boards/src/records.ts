import {
  type BoardSpec,
  compareIds,
  type Grain,
  type TallySpec,
  type Term,
  type Weights,
} from '@bestboard/ranking';

/** One sorted set of product → Σ weight × factor × signal. */
export interface Column {
  key: string;
  weights: Weights;
}

/** Sorted sets that take in every change in their terms. Buckets and tallies are both this. */
export interface SetRecord {
  name: string;
  terms: Term[];
  columns: Column[];
  generation: number;
}

/** One stretch of time with a column for each signal: a source for `ZUNIONSTORE`. */
export interface BucketRecord extends SetRecord {
  grain: Grain;
}

/** Every product's score on a window, in one column. Boards are cut from it. */
export interface TallyRecord extends SetRecord {
  spec: TallySpec;
  anchorMs: number;
  columns: [Column];
}

/** The depth of a board that holds every listed product. */
export const WHOLE = 0;

/**
 * Nearly all reads are of a board's head, so a board holds only as many places as are read. That spares
 * most of the memory, and most updates. These cover 100 places, and 1,000, with room for pins.
 */
export const DEPTHS = [128, 1024] as const;

/** A product and its score. */
export type Entry = [productId: string, score: number];

/** Whether a product with this score belongs on a board with this floor, if the board lists it. */
export function isAboveFloor(productId: string, score: number, floor: Entry | undefined): boolean {
  if (!floor) return score > 0;
  return score > floor[1] || (score === floor[1] && compareIds(productId, floor[0]) > 0);
}

export interface BoardRequest {
  spec: BoardSpec;
  depth: number;
}

export interface BoardRecord extends BoardRequest {
  /** It holds exactly the listed products that come before this entry. With no floor it is complete. */
  floor?: Entry | undefined;
  anchorMs: number;
}

export interface LaneState {
  /** The cursor: buckets and tallies hold the log up to this entry. */
  seq: number;
  /** Boards do up to this one. */
  shownSeq: number;
  /** A range up to `pendingSeq` is applied for its first `pendingProducts` products. */
  pendingSeq?: number;
  pendingProducts?: number;
  /** Of the furthest entry that it has taken anything from. */
  token: number;
  /** The oldest generation among its tallies. */
  generation: number;
}

/** The tallies that a board is cut from: its own, then a trend's baseline. */
export function talliesOf(spec: BoardSpec): TallySpec[] {
  return spec.trend ? [spec.tally, spec.trend.baseline] : [spec.tally];
}

export function requestFor(spec: BoardSpec, places: number): BoardRequest {
  // Few products rise significantly, so a trend's board is always kept whole.
  return { spec, depth: (!spec.trend && DEPTHS.find((depth) => places <= depth)) || WHOLE };
}
