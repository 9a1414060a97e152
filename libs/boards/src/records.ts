import { type BoardSpec, compareIds, type Grain, type Span } from '@bestboard/ranking';

/** One stretch of time, with a sorted set for each signal: a source for `ZUNIONSTORE`. */
export interface BucketRecord extends Span {
  name: string;
  grain: Grain;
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

/** A log entry. The token tells it from those that had its number before a restore. */
export interface Cursor {
  seq: number;
  token: number;
}

export interface LaneState {
  /** The furthest entry that the lane has taken anything from. */
  reached: Cursor;
  /** Every board holds the log up to this entry. */
  shownSeq: number;
  /** The oldest generation among its boards and buckets. */
  generation: number;
}

export function requestFor(spec: BoardSpec, places: number): BoardRequest {
  // Few products rise significantly, so a trend's board is always kept whole.
  return { spec, depth: (!spec.trend && DEPTHS.find((depth) => places <= depth)) || WHOLE };
}
