import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type AuditedChange, auditLate, type LateAuditEntry } from '@bestboard/ledger';
import { describeError } from '@bestboard/runtime';
import { deliverAuditEntries, keepAuditEntry } from '../shop/audit-trail.ts';
import { readSettings } from '../shop/settings.ts';
import { folderOf } from '../shop/shop.ts';
import { openExistingShop } from '../shop/with-shop.ts';

const PATIENCE_MS = 3000;

async function deliver(entry: LateAuditEntry, demo: boolean | undefined): Promise<void> {
  const shop = await openExistingShop(demo);
  try {
    await auditLate(shop.ledger, entry);
    // The earlier ones have waited this long, and can wait longer.
    await deliverAuditEntries(shop).catch(() => {});
  } finally {
    await shop.close();
  }
}

/** Enters a change of flags that has been made. Whatever state PostgreSQL is in, the command ends soon and well. */
export async function auditFlags(change: AuditedChange, demo: boolean | undefined): Promise<void> {
  const settings = readSettings(process.env);
  const folder = folderOf(settings, demo);
  const entry = { ...change, atMs: Date.now(), token: randomUUID() };
  const keepingFault = await keepAuditEntry(folder, entry).then(() => undefined, describeError);
  // A private PostgreSQL's servers share this folder, and will find the entry.
  if (!settings.DATABASE_URL && !keepingFault) return;

  const noAnswer = `no answer in ${PATIENCE_MS / 1000} s`;
  const fault = await Promise.race([
    deliver(entry, demo).then(() => undefined, describeError),
    delay(PATIENCE_MS, noAnswer, { ref: false }),
  ]);
  if (!fault) return;
  const fate = keepingFault
    ? `Nor can it be kept for later: ${keepingFault}`
    : `It waits in ${folder}, for a server or "bestboard audit" to enter it.`;
  console.error(`The change is made, but PostgreSQL has not taken its audit entry (${fault}). ${fate}`);
  // The connection that hangs would keep the process alive.
  if (fault === noAnswer) process.exit();
}
