import { bytesFor, type Command, type Entry } from '@bestboard/boards';
import { type BoardSpec, compareIds, isListed } from '@bestboard/ranking';
import type { Board, Lane } from '../lane/lane.ts';
import { warmthOf } from '../memory/warmth.ts';
import { announce, placesToKeep, putEntries, storeRecord, withdraw } from './commands.ts';
import { createListers, type Source, scoresOf, sourcesOf } from './source.ts';

const FIRST_SCAN_ENTRIES = 500;
const MAX_SCAN_ENTRIES = 8000;

/** Collects a board's head from entries offered best first.  */
class Head {
  readonly board: Board;
  readonly spec: BoardSpec;
  entries: Entry[] = [];
  floor: Entry | undefined;

  constructor(board: Board) {
    this.board = board;
    this.spec = board.spec;
  }

  offer(entry: Entry): void {
    const [, score] = entry;
    if (this.floor || score <= 0) return;
    if (this.entries.length >= placesToKeep(this.board)) this.floor = entry;
    else this.entries.push(entry);
  }
}

function categoryMembers(lane: Lane, { categories }: BoardSpec): ReadonlySet<string>[] {
  return categories.flatMap((category) => lane.tools.catalogue.categories.get(category) ?? []);
}

/** What `collectByLookup` would read. A board of all categories can only be scanned for. */
function lookupCost(lane: Lane, { spec }: Head): number {
  if (spec.categories.length === 0) return Number.POSITIVE_INFINITY;
  return categoryMembers(lane, spec).reduce((count, members) => count + members.size, 0);
}

async function collectByLookup(lane: Lane, source: Source, head: Head): Promise<void> {
  const members = new Set(categoryMembers(lane, head.spec).flatMap((each) => [...each]));
  const productIds = [...members].filter((productId) =>
    isListed(lane.tools.catalogue.listingOf(productId), head.spec),
  );
  const scores = await scoresOf(lane, source, productIds);
  head.entries = [];
  const entries = productIds.map((productId, index): Entry => [productId, scores[index] ?? 0]);
  for (const entry of entries
    .filter(([, score]) => score > 0)
    .sort((a, b) => b[1] - a[1] || compareIds(b[0], a[0])))
    head.offer(entry);
}

/** Walks the tally from the top for all its boards at once, until looking the rest up is less work. */
async function collect(lane: Lane, source: Source): Promise<Head[]> {
  const heads = source.boards.map((board) => new Head(board));
  const listersOf = createListers(heads);
  const { key } = source.tally.columns[0];
  for (let scanned = 0; ; ) {
    const open = heads.filter((head) => !head.floor);
    const cost = open.reduce((sum, head) => sum + lookupCost(lane, head), 0);
    if (cost <= Math.min(scanned + FIRST_SCAN_ENTRIES, (lane.sizes.get(key) ?? 0) - scanned)) {
      for (const head of open) await collectByLookup(lane, source, head);
      return heads;
    }
    const count = Math.min(scanned + FIRST_SCAN_ENTRIES, MAX_SCAN_ENTRIES);
    const entries = await lane.store.range(key, scanned, count);
    const scores = await scoresOf(
      lane,
      source,
      entries.map(([productId]) => productId),
      entries.map(([, sum]) => sum),
    );
    for (const [index, [productId]] of entries.entries()) {
      for (const head of listersOf(lane.tools.catalogue.listingOf(productId)))
        head.offer([productId, scores[index] ?? 0]);
    }
    scanned += count;
    // A product scores best with no baseline, so if that is nothing, nothing further down is listed.
    if (entries.length < count || source.score(entries.at(-1)?.[1] ?? 0, 0) <= 0) return heads;
  }
}

/** Fills a draft in steps and renames it, so that a reader sees the old board or the new one, never a part. */
function publish(lane: Lane, source: Source, { board, entries, floor }: Head): Command[][] {
  const { draft, wanted } = lane.store.keys;
  board.floor = floor;
  board.anchorMs = Math.min(source.tally.anchorMs, source.baseline?.anchorMs ?? Number.POSITIVE_INFINITY);
  board.needsCut = false;
  board.size = entries.length;
  const rename: Command[] = entries.length > 0 ? [['RENAME', { key: draft }, { key: board.key }]] : [];
  return [
    [['UNLINK', { key: draft }]],
    ...putEntries(lane, board, draft, entries).map((command) => [command]),
    [
      ['UNLINK', { key: board.key }],
      ...rename,
      storeRecord(lane, board),
      ['HDEL', { key: wanted }, board.name],
      ...announce(lane, [board]),
    ],
  ];
}

/** Publishes boards for the first time, or marks them as lacking room and leaves Redis as it was. */
async function publishIfRoom(lane: Lane, source: Source, heads: readonly Head[]): Promise<void> {
  const { store } = lane;
  const fits = await store.ifRoom(
    warmthOf(source.tally.spec, lane.tools.ledger),
    heads.reduce((sum, { entries }) => sum + bytesFor(entries.length, entries.at(-1)?.[0]), 0),
    () => store.change(heads.flatMap((head) => publish(lane, source, head))),
  );
  for (const { board } of heads) Object.assign(board, { needsCut: !fits, isNew: !fits, lacksRoom: !fits });
  if (fits) return;
  await store.changeEvenIfFull([
    [['UNLINK', { key: store.keys.draft }]],
    ...heads.map(({ board }) => withdraw(lane, board.name)),
  ]);
}

export const isDueForCut = (board: Board) => board.needsCut && !board.lacksRoom;

/** Cuts the chosen boards afresh, if their tallies are ready. The caller has the lane to itself. */
export async function cutBoards(lane: Lane, chosen = isDueForCut): Promise<void> {
  for (const source of sourcesOf(lane, chosen)) {
    const heads = await collect(lane, source);
    const fresh = heads.filter(({ board }) => board.isNew);
    await lane.store.change(heads.flatMap((head) => (head.board.isNew ? [] : publish(lane, source, head))));
    if (fresh.length > 0) await publishIfRoom(lane, source, fresh);
  }
}
