import { randomBytes } from 'node:crypto';
import type { Updateable } from 'kysely';
import type { Db, Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { type GroupTopic, type Row, rowsOf, type StoredOffset, storedIn } from './stored.ts';

export class LostBookmarkError extends Error {
  constructor(readonly bookmark: Bookmark) {
    super(
      `PostgreSQL has lost writes from partition ${bookmark.partition}, or another process has taken it up; reading on from the stored offset`,
    );
  }
}

/**
 * One reader's hold on a partition's stored offset. Each transaction that stores any of its records is numbered in the
 * partition's row, and goes through only if the one before is there. So the offset cannot pass a record that a
 * restore or a failover has lost, whichever two transactions that falls between. A reader has one write under way at a time.
 */
export class Bookmark {
  readonly partition: number;
  /** Absent for a partition that has not been read into this database. */
  stored: StoredOffset | undefined;
  readonly #key: Pick<Row, 'group_id' | 'topic' | 'partition' | 'reader'>;
  #lastBegun = 0;
  #lastCommitted = 0;

  constructor(row: Row) {
    const { group_id, topic, partition, reader } = row;
    this.#key = { group_id, topic, partition, reader };
    this.partition = partition;
    this.stored = storedIn(row);
  }

  /** Call it once all the records before `nextOffset` are stored. */
  async move({ db }: Ledger, to: StoredOffset): Promise<void> {
    await this.#update(db, { pass: to.pass, next_offset: to.nextOffset, skipped_in_a_row: to.skippedInARow });
    this.stored = to;
  }

  /** Gives what to call once the transaction has committed. */
  async numberWrite(trx: Db): Promise<() => void> {
    const number = ++this.#lastBegun;
    await this.#update(trx, { write_number: number });
    return () => {
      this.#lastCommitted = number;
    };
  }

  /** Gives a check that a row, if read after this call, is still this reader's and has all its writes. */
  expectRow(): (row: Row | undefined) => void {
    const lastCommitted = this.#lastCommitted;
    return (row) => {
      if (row?.reader !== this.#key.reader || row.write_number < lastCommitted)
        throw new LostBookmarkError(this);
    };
  }

  async #update(db: Db, values: Updateable<Tables['kafka_offsets']>): Promise<void> {
    const { numUpdatedRows } = await db
      .updateTable('kafka_offsets')
      .set(values)
      .where((row) => row.and(this.#key))
      // A commit whose reply was lost leaves a higher number.
      .where('write_number', '>=', this.#lastCommitted)
      .executeTakeFirstOrThrow();
    if (!numUpdatedRows) throw new LostBookmarkError(this);
  }
}

/** From here on, whoever read these partitions before can store nothing. */
export async function takeBookmarks(
  ledger: Ledger,
  { groupId, topic }: GroupTopic,
  partitions: readonly number[],
): Promise<Bookmark[]> {
  if (partitions.length === 0) return [];
  const hold = { reader: randomBytes(8).toString('hex'), write_number: 0 };
  // As a writer, since two transactions that lock several of these rows could deadlock.
  const rows = await write(ledger, ({ trx }) =>
    trx
      .insertInto('kafka_offsets')
      .values(partitions.map((partition) => ({ group_id: groupId, topic, partition, ...hold })))
      .onConflict((conflict) => conflict.columns(['group_id', 'topic', 'partition']).doUpdateSet(hold))
      .returningAll()
      .execute(),
  );
  return rows.map((row) => new Bookmark(row));
}

/** A write of records that were read at these bookmarks. If one of them is lost, nothing is stored. */
export async function writeAt<Result>(
  ledger: Ledger,
  bookmarks: readonly Bookmark[],
  work: (current: Write) => Promise<Result>,
): Promise<Result> {
  const onCommit: (() => void)[] = [];
  const result = await write(ledger, async (current) => {
    for (const bookmark of bookmarks) onCommit.push(await bookmark.numberWrite(current.trx));
    return work(current);
  });
  for (const confirm of onCommit) confirm();
  return result;
}

/** Finds a loss also where no new record comes to be written. */
export async function checkBookmarks(
  ledger: Ledger,
  source: GroupTopic,
  bookmarks: readonly Bookmark[],
): Promise<void> {
  const checks = new Map(bookmarks.map((bookmark) => [bookmark.partition, bookmark.expectRow()]));
  const rows = new Map((await rowsOf(ledger, source)).map((row) => [row.partition, row]));
  for (const [partition, check] of checks) check(rows.get(partition));
}
