import { setTimeout as delay } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Board } from '../boards/board.ts';
import type { Lane } from '../lane/lane.ts';
import { dropBoards } from './candidates.ts';
import { CALM_MS, ROUND_MS, type Room } from './room.ts';
import { isFrontPage, LEVELS } from './shed.ts';

/** Redis frees large keys in the background. */
const FREEING_MS = 50;
/** Another attempt may cost a load from PostgreSQL, unless Redis is so full that it ends at once. */
const REFUSAL_MS = 15_000;
const FRONT_PAGE_REFUSAL_MS = 3000;
const FULL_REFUSAL_MS = 1000;
/** Until the attempt that follows a refusal has ended. */
const TOO_SMALL_MS = 16_000;

const FOR_ANY_BOARD = [LEVELS.olderDates, LEVELS.allDates, LEVELS.buckets, LEVELS.unread];
const FOR_THE_FRONT_PAGE = [...FOR_ANY_BOARD, ...Array<number>(6).fill(LEVELS.live)];

/** Makes room for boards that lack it. They displace only what is cold, and are otherwise refused. */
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

  /** Cuts a board whose last cut did not fit, or else refuses it. */
  async makeBoard(lane: Lane, board: Board): Promise<void> {
    if (!(await this.#inTurn(() => this.#findRoom(lane, board)))) await this.#refuse(lane, board);
  }

  /** Cuts the board with more and more room, and tells whether it fitted in the end. */
  async #findRoom(lane: Lane, board: Board): Promise<boolean> {
    const isEssential = isFrontPage(lane, board);
    const fitsAfter = async (ms: number) => {
      await delay(ms);
      await lane.exclusive(() => lane.boards.cut((each) => each === board));
      return board.state !== 'lacksRoom' || lane.boards.find(board.name)?.board !== board;
    };
    if (await fitsAfter(0)) return true;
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
  }

  /** For a while the board is not tried again, and its readers are told why. */
  async #refuse(lane: Lane, board: Board): Promise<void> {
    const node = await this.#room.nodeOf(lane);
    const isFull = (await node.fullness()) === 'full';
    const isEssential = isFrontPage(lane, board);
    const ttl = isFull ? FULL_REFUSAL_MS : isEssential ? FRONT_PAGE_REFUSAL_MS : REFUSAL_MS;
    this.#refusedKeys.set(lane.store.keys.prefix + board.name, true, { ttl });
    await node.refuse(lane.store.keys, board.name, ttl);
    lane.tools.onRefused();
    // The status shows a full Redis by itself.
    if (!isFull && isEssential) await node.noteTooSmall(TOO_SMALL_MS);
    await dropBoards(lane, [board.name]);
  }
}
