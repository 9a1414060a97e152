import { type BoardSpec, type Calendar, windowAnchorMs } from '@bestboard/ranking';
import type { Board } from './board.ts';
import type { Scores } from './scores.ts';

/** The boards that rank by the same scores, and differ only in which products they list and how many. */
export class Tally {
  readonly name: string;
  /** Of any of its boards. */
  readonly spec: BoardSpec;
  readonly #boards = new Set<Board>();
  #scores: Scores | undefined;
  #generation = 0;

  constructor(name: string, spec: BoardSpec) {
    this.name = name;
    this.spec = spec;
  }

  get boards(): Board[] {
    return [...this.#boards];
  }

  /** Nothing until they are first made. */
  get scores(): Scores | undefined {
    return this.#scores;
  }

  get generation(): number {
    return this.#generation;
  }

  add(board: Board): void {
    this.#boards.add(board);
  }

  /** Tells whether that was its last board. */
  remove(board: Board): boolean {
    this.#boards.delete(board);
    return this.#boards.size === 0;
  }

  anchorAt(calendar: Calendar, nowMs: number): number {
    return windowAnchorMs(this.spec.tally.window, calendar, nowMs);
  }

  /** Whether it lacks scores, or has them only for an earlier window or generation. */
  isDue(calendar: Calendar, nowMs: number, generation: number): boolean {
    return this.#scores?.anchorMs !== this.anchorAt(calendar, nowMs) || this.#generation < generation;
  }

  replaceScores(scores: Scores, generation: number): void {
    this.#scores = scores;
    this.#generation = generation;
    for (const board of this.#boards) board.outdate();
  }
}
