import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import type { AuditedChange } from './changes.ts';

/** In place of a key's name: commands reach the database itself, and need no key. */
export const COMMAND_LINE = 'command-line';

/** A command's change outside PostgreSQL, which is entered afterwards. */
export type LateAuditEntry = AuditedChange & { atMs: number; token: string };

/** Give it the change's own transaction, so that both are stored or neither. `by` is the key's name. */
export async function audit(
  { ledger, trx }: { ledger: Ledger; trx: Db },
  by: string,
  change: AuditedChange,
): Promise<void> {
  await trx
    .insertInto('audit')
    .values({ at_ms: ledger.clock(), key_name: by, ...change })
    .execute();
}

/** Safe to repeat. */
export async function auditLate(
  { db }: Ledger,
  { atMs, token, action, details }: LateAuditEntry,
): Promise<void> {
  await db
    .insertInto('audit')
    .values({ at_ms: atMs, key_name: COMMAND_LINE, action, details, token })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The newest first, or the newest of those before one entry. */
export function listAudit({ db }: Ledger, limit: number, beforeId?: number) {
  return db
    .selectFrom('audit')
    .select(['audit_id as id', 'at_ms as atMs', 'key_name as key', 'action', 'details'])
    .$if(beforeId !== undefined, (query) =>
      query.where(
        sql<boolean>`(at_ms, audit_id) < (select at_ms, audit_id from audit where audit_id = ${beforeId})`,
      ),
    )
    .orderBy('at_ms', 'desc')
    .orderBy('audit_id', 'desc')
    .limit(limit)
    .execute();
}
