import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type AuditQuery, type AuditTrail, DEFAULT_AUDIT_ENTRIES } from '@bestboard/api';
import { auditLate, type LateAuditEntry, listAudit } from '@bestboard/ledger';
import { describeError } from '@bestboard/runtime';
import { writeFile } from 'atomically';
import type { Shop } from './shop.ts';

// Flags change without PostgreSQL, so their entries wait in the data folder, one file each, until it takes them.
const outboxOf = (folder: string) => join(folder, 'audit-outbox');

const unlessMissing = (error: NodeJS.ErrnoException) => {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
};

export async function keepAuditEntry(folder: string, entry: LateAuditEntry): Promise<void> {
  await mkdir(outboxOf(folder), { recursive: true });
  await writeFile(join(outboxOf(folder), `${entry.token}.json`), JSON.stringify(entry));
}

/** Any number of processes may do this at once. A file that fails stays, and holds up no other. */
export async function deliverAuditEntries({ ledger, folder }: Shop): Promise<void> {
  const names = (await readdir(outboxOf(folder)).catch(unlessMissing)) ?? [];
  const failures: string[] = [];
  for (const name of names.filter((each) => each.endsWith('.json'))) {
    const path = join(outboxOf(folder), name);
    try {
      const text = await readFile(path, 'utf8').catch(unlessMissing);
      if (text !== undefined) await auditLate(ledger, JSON.parse(text));
      await rm(path, { force: true });
    } catch (error) {
      failures.push(`${path}: ${describeError(error)}`);
    }
  }
  if (failures.length > 0) throw new Error(failures[0]);
}

export async function readAuditTrail(
  shop: Shop,
  { size = DEFAULT_AUDIT_ENTRIES, before }: AuditQuery,
): Promise<AuditTrail> {
  await deliverAuditEntries(shop).catch((error) =>
    shop.context.log.warn({ cause: describeError(error) }, 'an audit entry is still waiting'),
  );
  const entries = await listAudit(shop.ledger, size + 1, before);
  const list = entries
    .slice(0, size)
    .map(({ id, atMs, ...entry }) => ({ id, at: new Date(atMs).toISOString(), ...entry }));
  return { list, next: (entries.length > size && list.at(-1)?.id) || null };
}
