import { randomBytes } from 'node:crypto';
import type { Bookmark, Ledger, StoredOffset } from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import type { Cluster } from 'kafkajs';
import { findOffsets } from '../partitions.ts';
import type { GroupOffset } from './group-offsets.ts';

/** Where the reading of a partition starts. */
export interface Start {
  bookmark: Bookmark;
  place: StoredOffset;
  /** Where its pass began. */
  firstOffset: number;
  /** Whether Kafka has deleted records between the stored offset and this one. */
  skipsDeleted?: boolean;
}

function newPass(bookmark: Bookmark, nextOffset: number): Start {
  const pass = randomBytes(6).toString('hex');
  return { bookmark, place: { pass, nextOffset, skippedInARow: null }, firstOffset: nextOffset };
}

/** The stored offset decides, unless the group's has been set from outside. */
export async function findStarts(
  { config, clock }: Ledger,
  cluster: Cluster,
  topic: string,
  bookmarks: readonly Bookmark[],
  groupOffsets: ReadonlyMap<number, GroupOffset>,
): Promise<Start[]> {
  const partitionsWhere = (test: (committed: GroupOffset | undefined, bookmark: Bookmark) => unknown) =>
    bookmarks
      .filter((each) => test(groupOffsets.get(each.partition), each))
      .map(({ partition }) => partition);
  const uncommitted = partitionsWhere((committed) => !committed);
  const earliest = await findOffsets(cluster, topic, uncommitted, 'start');
  const unstored = partitionsWhere((committed, { stored }) => committed?.note && !stored);
  const timeMs = Math.max(0, clock() - config.retention.eventIdDays * DAY_MS);
  const remembered = await findOffsets(cluster, topic, unstored, { timeMs });

  return bookmarks.map((bookmark): Start => {
    const { partition, stored } = bookmark;
    const committed = groupOffsets.get(partition);
    // A new group, topic or cluster. An offset that is stored under its name may be that of other records.
    if (!committed) {
      const first = earliest.get(partition) as number;
      return { ...newPass(bookmark, first), skipsDeleted: first > (stored?.nextOffset ?? first) };
    }
    if (!committed.note) return newPass(bookmark, committed.offset);

    const { pass, firstOffset } = committed.note;
    if (stored?.pass === pass) return { bookmark, place: stored, firstOffset };
    // The database is from before this pass, so it lacks all of that, and what was read between its backup and then.
    // If it is too old to say from where, every record is read whose id it would still know.
    const lacksFrom = stored?.nextOffset ?? (remembered.get(partition) as number);
    const nextOffset = lacksFrom < 0 ? firstOffset : Math.min(lacksFrom, firstOffset);
    return { bookmark, place: { pass, nextOffset, skippedInARow: null }, firstOffset };
  });
}
