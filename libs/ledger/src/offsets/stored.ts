import type { Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';

export interface GroupTopic {
  groupId: string;
  topic: string;
}

export interface StoredOffset {
  /** Names one reading of the partition, from where the offset was last set from outside. */
  pass: string;
  nextOffset: number;
  /** Unreadable records just before `nextOffset`. Null until something has been taken from the topic. */
  skippedInARow: number | null;
}

export type Row = Tables['kafka_offsets'];

export function storedIn({ pass, next_offset, skipped_in_a_row }: Row): StoredOffset | undefined {
  if (pass === null || next_offset === null) return undefined;
  return { pass, nextOffset: next_offset, skippedInARow: skipped_in_a_row };
}

export function rowsOf({ db }: Ledger, { groupId, topic }: GroupTopic): Promise<Row[]> {
  return db
    .selectFrom('kafka_offsets')
    .selectAll()
    .where('group_id', '=', groupId)
    .where('topic', '=', topic)
    .execute();
}

/** By partition. */
export async function readStoredOffsets(
  ledger: Ledger,
  source: GroupTopic,
): Promise<Map<number, StoredOffset | undefined>> {
  return new Map((await rowsOf(ledger, source)).map((row) => [row.partition, storedIn(row)]));
}
