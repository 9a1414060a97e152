import type { BoardPage } from '@bestboard/api';
import { type BoardRequest, requestFor } from '@bestboard/boards';
import { MOVEMENT_PLACES, previousBoard } from '@bestboard/ranking';
import type { PageQuery } from '../query/board-query.ts';
import { encodeCursor, fingerprintOf, STEADY_PLACES } from '../query/cursor.ts';
import { fillUpTo } from './fill.ts';
import type { Lookup } from './lookup.ts';

export interface Placed {
  productId: string;
  mark?: 'pinned' | 'filled';
  /** In the tally's whole numbers, if scores were asked for and the product earned its place. */
  score?: number | undefined;
}

/** One page of a board, before it is put into words. */
export interface Listed {
  firstRank: number;
  entries: Placed[];
  previousRanks: (number | null)[];
  pagination: BoardPage['pagination'];
  /** The log entry that the scores stand at. */
  seq: number;
}

const MAX_FILLED_PLACES = 1000;

/** The board with pins and fill, up to `end`. It starts at 0, or for a deep page at the page's own offset. */
async function arrange(
  lookup: Lookup,
  { offset, fill }: PageQuery,
  end: number,
  withScores: boolean,
  next: BoardRequest,
) {
  const from = offset < STEADY_PLACES ? 0 : offset;
  const start = Math.max(0, from - lookup.pins.length);
  const { reading, layout } = await lookup.readOwn(
    end,
    {
      start,
      count: end + lookup.pins.length - start,
      withScores,
    },
    next,
  );
  const placed: Placed[] = [];
  const put = (index: number, entry: Placed) => {
    if (index >= from && index < end) placed[index - from] = entry;
  };
  for (const [at, productId] of reading.productIds.entries()) {
    if (!layout.pinned.has(productId))
      put(layout.indexOf(start + at), { productId, score: reading.scores[at] });
  }
  for (const [productId, index] of layout.pinned) put(index, { productId, mark: 'pinned' });

  const places = Math.min(end, MAX_FILLED_PLACES);
  if (fill && from === 0 && placed.length < places) {
    const filled = await fillUpTo(
      lookup,
      placed.map((entry) => entry.productId),
      places,
    );
    for (const productId of filled) placed.push({ productId, mark: 'filled' });
  }
  return { placed, from, seq: reading.shownSeq };
}

export async function listPage(lookup: Lookup, query: PageQuery, withScores = false): Promise<Listed> {
  const { offset, size, cursor, places, previousPlaces } = query;
  const previousSpec = previousBoard(lookup.spec, lookup.sources.ledger.calendar);
  const { placed, from, seq } = await arrange(
    lookup,
    query,
    Math.min(offset + size + 1, places),
    withScores,
    requestFor(previousSpec, MOVEMENT_PLACES),
  );
  const before =
    cursor?.served ?? placed.slice(0, offset - from).map((entry) => fingerprintOf(entry.productId));
  const served = new Set(before);
  const rest = cursor
    ? placed.filter((entry) => !served.has(fingerprintOf(entry.productId)))
    : placed.slice(offset - from);
  const entries = rest.slice(0, Math.min(size, places - offset));
  const productIds = entries.map((entry) => entry.productId);

  const previous =
    entries.length > 0 &&
    (await lookup.read(previousSpec, MOVEMENT_PLACES, { start: 0, count: 0, locate: productIds }));
  const previousRanks = previous
    ? previous.indexes.map((index) => (index >= 0 && index < previousPlaces ? index + 1 : null))
    : [];

  const hasNext = rest.length > size && offset + size < places;
  const next = hasNext
    ? encodeCursor(
        { offset: offset + size, size, served: [...before, ...productIds.map(fingerprintOf)] },
        query.key,
      )
    : null;
  const pagination = { page: Math.floor(offset / size) + 1, size, hasNext, next };
  return { firstRank: offset + 1, entries, previousRanks, pagination, seq };
}
