import { type BoardRecord, type Command, type Entry, MAX_PRODUCTS_PER_COMMAND } from '@bestboard/boards';
import { inChunks } from '@bestboard/ranking';
import type { Board, Lane } from '../lane/lane.ts';

/** Room for cancels and hidden products, so that a board is seldom left shorter than its depth. */
const SPARE_PLACES = 48;
const PLACES_WORTH_TRIMMING = 96;

export const placesToKeep = (board: Board) =>
  board.depth ? board.depth + SPARE_PLACES : Number.POSITIVE_INFINITY;

export const needsTrim = (board: Board) => board.size > placesToKeep(board) + PLACES_WORTH_TRIMMING;

export function putEntries(lane: Lane, board: Board, key: string, entries: readonly Entry[]): Command[] {
  return [...inChunks(entries, MAX_PRODUCTS_PER_COMMAND)].map((chunk) => {
    const command: Command = ['ZADD', { key }];
    for (const [productId, score] of chunk) {
      if (score > Number.MAX_SAFE_INTEGER) lane.tools.onInexactScore(board.name);
      command.push(String(score), productId);
    }
    return command;
  });
}

export function storeRecord(lane: Lane, { name, spec, depth, floor, anchorMs }: Board): Command {
  const record: BoardRecord = { spec, depth, floor, anchorMs };
  return ['HSET', { key: lane.store.keys.boards }, name, JSON.stringify(record)];
}

/** Tells readers that what they hold of these boards is out of date. */
export function announce(lane: Lane, boards: readonly Board[]): Command[] {
  const { revisions, state } = lane.store.keys;
  const revision = lane.store.uniqueName();
  return [
    ...[...inChunks(boards, MAX_PRODUCTS_PER_COMMAND)].map(
      (chunk): Command => ['HSET', { key: revisions }, ...chunk.flatMap((board) => [board.name, revision])],
    ),
    ['HSET', { key: state }, 'revision', revision],
  ];
}

/** Takes a board from its readers. */
export function withdraw(lane: Lane, name: string): Command[] {
  const { boards, revisions, prefix, state } = lane.store.keys;
  return [
    ...[boards, revisions].map((key): Command => ['HDEL', { key }, name]),
    ['UNLINK', { key: prefix + name }],
    ['HSET', { key: state }, 'revision', lane.store.uniqueName()],
  ];
}

export function dropBoard(lane: Lane, name: string): Command[] {
  const { wanted, readAt } = lane.store.keys;
  lane.boards.delete(name);
  return [...withdraw(lane, name), ...[wanted, readAt].map((key): Command => ['HDEL', { key }, name])];
}
