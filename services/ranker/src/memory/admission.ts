import { setTimeout as delay } from 'node:timers/promises';
import { tallyName } from '@bestboard/boards';
import type { TallySpec } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { cutBoards } from '../boards/cut.ts';
import type { Board, Lane } from '../lane/lane.ts';
import { assembleTallies, dueTallies } from '../sums/tallies.ts';
import { dropBoards } from './candidates.ts';
import { CALM_MS, ROUND_MS, type Room } from './room.ts';
import { isFrontPage, LEVELS } from './shed.ts';
import { warmthOf } from './warmth.ts';

/** Redis frees large keys in the background. */
const FREEING_MS = 50;
/** Another attempt costs a load from PostgreSQL, unless Redis is so full that it ends at once. */
const REFUSAL_MS = 15_000;
const FRONT_PAGE_REFUSAL_MS = 3000;
const FULL_REFUSAL_MS = 1000;
/** Until the attempt that follows a refusal has ended. */
const TOO_SMALL_MS = 16_000;

const FOR_ANY_BOARD = [LEVELS.olderDates, LEVELS.allDates, LEVELS.buckets, LEVELS.unread];
const FOR_THE_FRONT_PAGE = [...FOR_ANY_BOARD, ...Array<number>(6).fill(LEVELS.live)];

const namesOf = (boards: readonly Board[]) => boards.map((board) => board.name);

/** Makes room for new tallies and boards. They displace only what is cold, and are otherwise refused. */
export class Admission {
  readonly #room: Room;
  /** One at a time, or one could take the room that was made for another. */
  readonly #inTurn = pLimit(1);
  /** By node and level. In a run of boards that lack room, only the first waits for the other pipeline. */
  readonly #askedLately = new LRUCache<string, true>({ max: 1000, ttl: CALM_MS });
  readonly #refusedKeys = new LRUCache<string, true>({ max: 10_000, ttl: REFUSAL_MS });

  constructor(room: Room) {
    this.#room = room;
  }

  isRefused(lane: Lane, board: string): boolean {
    return this.#refusedKeys.has(lane.store.keys.prefix + board);
  }

  /** Makes the tallies together if that fits, else one by one. The boards of one that cannot fit are given up. */
  async makeTallies(lane: Lane, specs: readonly TallySpec[], generation: number): Promise<void> {
    const isCold = specs.every((spec) => warmthOf(spec, lane.tools.ledger) === 'cold');
    const waitsItsTurn = isCold && this.#inTurn.activeCount > 0;
    if (!waitsItsTurn && (await assembleTallies(lane, specs, generation))) return;
    for (const spec of specs) await this.#makeTally(lane, spec, generation);
  }

  async #makeTally(lane: Lane, spec: TallySpec, generation: number): Promise<void> {
    const name = tallyName(spec);
    const itsBoards = () => [...lane.boards.values()].filter((board) => board.tallyNames.includes(name));
    const isDue = () => dueTallies(lane, generation).some((due) => tallyName(due.spec) === name);
    // A window that moves needs its room twice. That is no reason to give up live boards.
    const isMove = lane.tallies.has(name);
    const attempt = async () => !isDue() || assembleTallies(lane, [spec], generation);
    if (await this.#findRoom(lane, isMove ? [] : itsBoards(), attempt)) return;
    if (!isMove) return this.#refuse(lane, itsBoards());
    // Its readers ask again, and then it has the old window's room.
    lane.tools.onShed(itsBoards().length);
    await dropBoards(lane, namesOf(itsBoards()));
  }

  /** Cuts a board whose first cut did not fit, or else refuses it. */
  async makeBoard(lane: Lane, board: Board): Promise<void> {
    const attempt = async () => {
      await lane.exclusive(() => cutBoards(lane, (each) => each === board));
      return !board.lacksRoom || lane.boards.get(board.name) !== board;
    };
    if (!(await this.#findRoom(lane, [board], attempt))) await this.#refuse(lane, [board]);
  }

  /** Repeats `attempt` for these boards with more and more room, and tells whether it fitted in the end. */
  #findRoom(lane: Lane, boards: readonly Board[], attempt: () => Promise<boolean>): Promise<boolean> {
    const isEssential = boards.some((board) => isFrontPage(lane, board));
    const fitsAfter = (ms: number) => delay(ms).then(attempt);
    return this.#inTurn(async () => {
      for (const board of boards) lane.seekingRoom.add(board);
      if (await attempt()) return true;
      const node = await this.#room.nodeOf(lane);
      for (const level of isEssential ? FOR_THE_FRONT_PAGE : FOR_ANY_BOARD) {
        lane.assertOpen();
        const asks = isEssential || !this.#askedLately.has(node.name + level);
        if (asks) {
          this.#askedLately.set(node.name + level, true);
          await this.#room.askOthersToShed(node, level);
        }
        if ((await this.#room.shedOn(node, level)) && (await fitsAfter(FREEING_MS))) return true;
        if (asks && (await fitsAfter(ROUND_MS))) return true;
      }
      return false;
    }).finally(() => {
      for (const board of boards) lane.seekingRoom.delete(board);
    });
  }

  /** For a while the boards are not tried again, and their readers are told why. */
  async #refuse(lane: Lane, boards: readonly Board[]): Promise<void> {
    const node = await this.#room.nodeOf(lane);
    const isFull = (await node.fullness()) === 'full';
    const isEssential = boards.some((board) => isFrontPage(lane, board));
    const ttl = isFull ? FULL_REFUSAL_MS : isEssential ? FRONT_PAGE_REFUSAL_MS : REFUSAL_MS;
    for (const { name, key } of boards) {
      this.#refusedKeys.set(key, true, { ttl });
      await node.refuse(lane.store.keys, name, ttl);
      lane.tools.onRefused();
    }
    // The status shows a full Redis by itself.
    if (!isFull && isEssential) await node.noteTooSmall(TOO_SMALL_MS);
    await dropBoards(lane, namesOf(boards));
  }
}
