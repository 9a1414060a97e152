import { InputError, type Pin, type PinTerms } from '@bestboard/ranking';
import { audit } from '../audit/trail.ts';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';

export const MAX_PINS = 1000;

export interface PinChange {
  changedAtMs: number;
  action: 'created' | 'removed';
  pin: Pin;
}

const toPin = (row: { pin_id: number; pin: unknown }): Pin => ({ id: row.pin_id, ...(row.pin as PinTerms) });

async function recordChange(
  current: Write,
  by: string,
  action: PinChange['action'],
  { id, ...terms }: Pin,
): Promise<void> {
  current.changesCatalogue = true;
  await current.trx
    .insertInto('pin_changes')
    .values({ changed_at_ms: current.ledger.clock(), action, pin_id: id, pin: JSON.stringify(terms) })
    .execute();
  const { note: _, ...details } = terms;
  await audit(current, by, {
    action: action === 'created' ? 'pin.create' : 'pin.remove',
    details: { pinId: id, ...details },
  });
}

export async function listPins(db: Db): Promise<Pin[]> {
  return (await db.selectFrom('pins').selectAll().orderBy('pin_id').execute()).map(toPin);
}

export function createPin(ledger: Ledger, terms: PinTerms, by: string): Promise<Pin> {
  return write(ledger, async (current) => {
    const pins = await listPins(current.trx);
    const ended = pins.filter((pin) => Date.parse(pin.endsAt) <= ledger.clock()).map((pin) => pin.id);
    if (ended.length > 0) await current.trx.deleteFrom('pins').where('pin_id', 'in', ended).execute();
    if (pins.length - ended.length >= MAX_PINS)
      throw new InputError(`there are already ${MAX_PINS} pins; remove one first`);
    const row = await current.trx
      .insertInto('pins')
      .values({ pin: JSON.stringify(terms) })
      .returningAll()
      .executeTakeFirstOrThrow();
    await recordChange(current, by, 'created', toPin(row));
    return toPin(row);
  });
}

export function removePin(ledger: Ledger, id: number, by: string): Promise<Pin | undefined> {
  return write(ledger, async (current) => {
    const row = await current.trx
      .deleteFrom('pins')
      .where('pin_id', '=', id)
      .returningAll()
      .executeTakeFirst();
    if (row) await recordChange(current, by, 'removed', toPin(row));
    return row && toPin(row);
  });
}

export async function listPinChanges({ db }: Ledger, limit: number): Promise<PinChange[]> {
  const rows = await db
    .selectFrom('pin_changes')
    .selectAll()
    .orderBy('change_id', 'desc')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ changedAtMs: row.changed_at_ms, action: row.action, pin: toPin(row) }));
}
