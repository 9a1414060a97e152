import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  type TransactionSettings,
} from 'kysely';
import type { Connection } from './connection.ts';
import type { Pool } from './pool.ts';
import type { Db } from './tables.ts';

/** Starts a transaction in the given mode. */
export type Begin = (connection: Connection, mode?: string) => Promise<unknown>;

/** Gives a statement that is outside any transaction one of its own. */
class Session implements DatabaseConnection {
  constructor(
    readonly connection: Connection,
    private readonly begin: Begin,
  ) {}

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const isAlone = !this.connection.isInTransaction;
    if (isAlone) await this.begin(this.connection);
    const { rows = [], rowCount } = await this.connection.query(sql, parameters);
    if (isAlone) await this.connection.commit();
    return { rows: rows as Row[], numAffectedRows: BigInt(rowCount ?? 0) };
  }

  async *streamQuery<Row>({ sql, parameters }: CompiledQuery, chunkSize: number) {
    if (!this.connection.isInTransaction) await this.begin(this.connection);
    for await (const rows of this.connection.read(sql, parameters, chunkSize)) yield { rows: rows as Row[] };
  }
}

/** The connection that an open transaction runs on. */
export const connectionOf = (trx: Db): Promise<Connection> =>
  trx.getExecutor().provideConnection(async (session) => (session as Session).connection);

function createDriver(pool: Pool, begin: Begin): Driver {
  return {
    init: async () => {},
    destroy: async () => {},
    acquireConnection: async () => new Session(await pool.connect(), begin),
    async beginTransaction({ connection }: Session, { isolationLevel, accessMode }: TransactionSettings) {
      await begin(connection, `isolation level ${isolationLevel ?? 'read committed'} ${accessMode ?? ''}`);
    },
    commitTransaction: ({ connection }: Session) => connection.commit(),
    rollbackTransaction: ({ connection }: Session) => connection.rollBack(),
    async releaseConnection({ connection }: Session) {
      if (connection.isInTransaction) await connection.rollBack();
      connection.release();
    },
  };
}

export function createQueryBuilder(pool: Pool, begin: Begin): Db {
  return new Kysely({
    dialect: {
      createDriver: () => createDriver(pool, begin),
      createAdapter: () => new PostgresAdapter(),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
}
