import { type BucketRecord, bytesFor, type Command, type SetRecord, type Warmth } from '@bestboard/boards';
import { floorTo, groupBy, SLOT_MS, signalsOf } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';

/** `ZUNIONSTORE` blocks Redis, about 30 ms for this many entries. Larger sets come from PostgreSQL in pieces. */
export const MAX_UNION_ENTRIES = 80_000;

const endOf = (bucket: BucketRecord) => bucket.terms[0]?.toMs ?? 0;

/** The fewest buckets that make up the terms exactly, or nothing if some are missing. */
function cover(
  lane: Lane,
  { terms, generation }: SetRecord,
): { bucket: BucketRecord; factor: number }[] | undefined {
  // No event lies in the future; the slot after the open one allows for servers' clocks that differ.
  const horizonMs = floorTo(lane.tools.ledger.clock(), SLOT_MS) + 2 * SLOT_MS;
  // A rebuild must not be made from the buckets that it replaces.
  const trusted = [...lane.buckets.values()].filter((bucket) => bucket.generation >= generation);
  const longestFirst = trusted.sort((a, b) => endOf(b) - endOf(a));
  const byStart = groupBy(longestFirst, (bucket) => bucket.terms[0]?.fromMs);
  const parts = [];
  for (const { fromMs, toMs, factor } of terms) {
    for (let atMs = fromMs; atMs < Math.min(toMs, horizonMs); ) {
      const bucket = byStart.get(atMs)?.find((each) => endOf(each) <= toMs);
      if (!bucket) return undefined;
      parts.push({ bucket, factor });
      atMs = endOf(bucket);
    }
  }
  return parts;
}

/** Fills an empty set by weighted unions of the lane's buckets, if they cover it and are small enough. */
export async function fillByUnion(lane: Lane, set: SetRecord, warmth: Warmth): Promise<boolean> {
  const parts = cover(lane, set);
  if (!parts) return false;
  const unions = set.columns.map(({ key, weights }) => {
    const sources = parts.flatMap(({ bucket, factor }) =>
      bucket.columns.flatMap((column) => {
        const weight = factor * (weights[signalsOf(column.weights)[0] ?? 'views'] ?? 0);
        const size = lane.sizes.get(column.key) ?? 0;
        return weight !== 0 && size > 0 ? [{ key: column.key, weight, size }] : [];
      }),
    );
    return { key, sources };
  });
  const entryCount = unions.flatMap((union) => union.sources).reduce((sum, source) => sum + source.size, 0);
  if (entryCount > MAX_UNION_ENTRIES) return false;

  const needed = unions.filter((union) => union.sources.length > 0);
  if (needed.length === 0) return true;
  const commands = needed.map(({ key, sources }): Command[] => [
    [
      'ZUNIONSTORE',
      { key },
      String(sources.length),
      ...sources.map((source) => ({ key: source.key })),
      'WEIGHTS',
      ...sources.map((source) => String(source.weight)),
    ],
    ['ZREMRANGEBYSCORE', { key }, '0', '0'],
    ['ZCARD', { key }],
  ]);
  const fits = await lane.store.ifRoom(warmth, bytesFor(entryCount), async () => {
    const sizes = await lane.store.change(commands);
    for (const [index, { key }] of needed.entries()) lane.sizes.set(key, Number(sizes[index]));
  });
  // The sources overlap, so the set may still fit when it is loaded at its true size.
  if (!fits) await lane.store.changeEvenIfFull([lane.unlink(set)]);
  return fits;
}
