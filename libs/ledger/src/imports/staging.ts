import type { Connection } from '../database/connection.ts';
import { COPY_NULL, copyJson, copyText } from '../database/copy.ts';
import type { Ledger } from '../ledger.ts';

/** Where a row was found. `file` is an index into the command's files. */
export interface RowOrigin {
  file: number;
  line: number;
  entry?: number | undefined;
}

export interface StagedRow<Payload> {
  origin: RowOrigin;
  /** Rows are read back one section at a time. */
  section: string;
  /** What the row belongs to: an event, a product or a shopper. */
  key: string;
  /** Tells apart the rows of one key. */
  part?: string;
  /** The key is made from the row's content, so equal rows of one file are different things. */
  numbered?: boolean;
  /** Rows that are read back together. By default, those of one key and number. */
  group?: string | undefined;
  /** Among copies of a row, the one with the highest stands, and of those the first. */
  precedence?: number;
  timeMs?: number;
  payload: Payload;
}

export interface ReturnedRow<Payload> {
  origin: RowOrigin;
  group: string;
  /** For a numbered row, its place among the equal rows of its file, from 1. Otherwise 0. */
  number: number;
  /** Another row of the command has the same key, part and number, and stands for both. */
  isCopy: boolean;
  payload: Payload;
}

interface SortedRow {
  file: number;
  line: number;
  entry: number | null;
  group_key: string;
  number: number;
  is_copy: boolean;
  payload: string;
}

const ORDERINGS = {
  asInFiles: 'position',
  byGroup: 'group_key, position',
  // These two do not depend on the order in which the files were named.
  byGroupThenTime: 'group_key, time_ms, line, entry, key, part',
  byTime: 'min(time_ms) over (partition by group_key), group_key, time_ms, line, entry, key, part',
};
export type Ordering = keyof typeof ORDERINGS;

const ROWS_PER_FETCH = 2000;

/**
 * All the rows of one import command, in a temporary table. Nothing is counted until every file is
 * understood, and PostgreSQL does the sorting, so memory does not grow with the files.
 */
export class Staging {
  readonly connection: Connection;

  private constructor(connection: Connection) {
    this.connection = connection;
  }

  static async open(ledger: Ledger): Promise<Staging> {
    return new Staging(await ledger.pool.connect());
  }

  async load(batches: AsyncIterable<StagedRow<unknown>[]>): Promise<void> {
    await this.connection.begin({ isLong: true });
    await this.connection.query(`
      set local work_mem = '64MB';
      create temporary table staged (
        position bigint, file integer, line bigint, entry bigint, section text collate "C", key text collate "C",
        part text collate "C", numbered boolean, precedence integer, given_group text collate "C", time_ms bigint, payload text
      )
    `);
    let position = 0;
    const copyLine = ({
      origin,
      section,
      key,
      part = '',
      numbered = false,
      precedence = 0,
      group,
      timeMs = 0,
      payload,
    }: StagedRow<unknown>) =>
      `${position++}\t${origin.file}\t${origin.line}\t${origin.entry ?? COPY_NULL}\t${section}\t${copyText(key)}\t${copyText(part)}\t` +
      `${numbered}\t${precedence}\t${group === undefined ? COPY_NULL : copyText(group)}\t${timeMs}\t${copyJson(JSON.stringify(payload))}\n`;

    async function* lines() {
      for await (const rows of batches) if (rows.length > 0) yield rows.map(copyLine).join('');
    }
    await this.connection.copy('staged', lines());
  }

  async *read<Payload>(section: string, ordering: Ordering): AsyncGenerator<ReturnedRow<Payload>[]> {
    const query = `
      select file, line, entry, group_key, number, is_copy, payload from (
        select *, coalesce(given_group, key || ' ' || number) as group_key,
          row_number() over (partition by key, part, number order by precedence desc, position) > 1 as is_copy
        from (
          select *, case when numbered then row_number() over (partition by key, part, file order by position) else 0 end as number
          from staged where section = $1
        ) as numbered_rows
      ) as grouped_rows
      order by ${ORDERINGS[ordering]}
    `;
    for await (const rows of this.connection.read<SortedRow>(query, [section], ROWS_PER_FETCH)) {
      yield rows.map(({ file, line, entry, group_key: group, number, is_copy: isCopy, payload }) => ({
        origin: { file, line, entry: entry ?? undefined },
        group,
        number,
        isCopy,
        payload: JSON.parse(payload),
      }));
    }
  }

  /** Ends the transaction, and with it the table, any open cursor and the import's lock. */
  async close(): Promise<void> {
    await this.connection.rollBack();
    this.connection.release();
  }
}
