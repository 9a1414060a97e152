import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { startShop } from './support/shop.ts';

test('a streamed query fails, rather than hangs, when its connection is lost', async () => {
  const { ledger } = await startShop({ roles: [] });
  const rows = ledger.db
    .selectFrom(sql`generate_series(1, 100)`.as('n'))
    .select(sql`case when n = 50 then pg_terminate_backend(pg_backend_pid()) end`.as('ended'))
    .stream(10);
  const readAll = async () => {
    for await (const _ of rows);
  };
  await expect(readAll()).rejects.toThrow(/terminat|connection|EPIPE|ECONNRESET/);
}, 15_000);
