import { inChunks } from '@bestboard/ranking';
import type { RawBuilder } from 'kysely';
import type { Connection } from './connection.ts';
import { connectionOf } from './query-builder.ts';
import type { Db } from './tables.ts';

/** PostgreSQL stores one chunk of a COPY while this process spells out the next. */
const ROWS_PER_CHUNK = 200;
/** It starts on a statement only when all of that has arrived, and a socket takes about 200 KB while this process computes. */
export const ROWS_PER_STATEMENT = 2000;

/**
 * Gives an open transaction its statements without waiting for earlier answers, so that PostgreSQL works while
 * this process does. They run in the order given, among the transaction's other statements.
 */
export class Statements {
  readonly #trx: Db;
  readonly #connection: Connection;

  private constructor(trx: Db, connection: Connection) {
    this.#trx = trx;
    this.#connection = connection;
  }

  static async of(trx: Db): Promise<Statements> {
    return new Statements(trx, await connectionOf(trx));
  }

  /** The query leaves at once, or after the last row of a COPY that is under way. */
  async ask<Row>(query: RawBuilder<Row>): Promise<Row[]> {
    const { sql, parameters } = query.compile(this.#trx);
    return (await this.#connection.query(sql, parameters)).rows as Row[];
  }

  /** If the statement fails, so do all later ones and the commit, with its error. */
  send(statement: RawBuilder<unknown>): void {
    this.#connection.leaveToCommit(this.ask(statement));
  }

  /** Sends new rows. `lineOf` gives a row's columns in the table's order, with tabs between them and a line end. */
  copy<Row>(table: string, rows: readonly Row[], lineOf: (row: Row) => string): void {
    if (rows.length === 0) return;
    function* chunks() {
      for (const chunk of inChunks(rows, ROWS_PER_CHUNK)) yield chunk.map(lineOf).join('');
    }
    this.#connection.leaveToCommit(this.#connection.copy(table, chunks()));
  }
}
