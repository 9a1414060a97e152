import type { ShopperUpdate } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';

export async function writeShoppers({ trx }: Write, updates: readonly ShopperUpdate[]): Promise<void> {
  const userIds = updates.map((update) => update.userId);
  const stored = await trx.selectFrom('shoppers').selectAll().where('user_id', '=', anyOf(userIds)).execute();
  const rows = new Map(stored.map((row) => [row.user_id, row]));
  for (const update of updates) {
    const row = rows.get(update.userId);
    const { userId, gender = row?.gender ?? 'ALL', birthYear = row?.birth_year ?? null } = update;
    rows.set(userId, { user_id: userId, gender, birth_year: birthYear });
  }
  await sql`
    insert into shoppers (user_id, gender, birth_year)
    select * from ${given([...rows.values()], {
      user_id: ['text', (row) => row.user_id],
      gender: ['text', (row) => row.gender],
      birth_year: ['smallint', (row) => row.birth_year],
    })}
    on conflict (user_id) do update set gender = excluded.gender, birth_year = excluded.birth_year
    where shoppers is distinct from excluded
  `.execute(trx);
}

export function putShoppers(ledger: Ledger, updates: readonly ShopperUpdate[]): Promise<void> {
  return write(ledger, (current) => writeShoppers(current, updates));
}
