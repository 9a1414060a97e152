import type { ShopEvent } from './write-types.ts';

const MAX_BATCH_ENTRIES = 1000;
/** Below the megabyte that many proxies allow. A single larger entry goes alone. */
const MAX_BATCH_BYTES = 1_000_000;

const utf8 = new TextEncoder();

/** JSON writes NaN, Infinity and invalid dates as null, which means "not given". As text they get rejected. */
export function toJson(entry: object): string {
  return JSON.stringify(entry, function (this: Record<string, unknown>, name, value) {
    const given = this[name];
    const isInvalid = (typeof given === 'number' || given instanceof Date) && !Number.isFinite(Number(given));
    return isInvalid || typeof given === 'bigint' ? String(given) : value;
  });
}

/** The event as JSON with its id and time, so that neither a retry nor a later edit of the object changes it. */
export function seal(event: ShopEvent): string {
  const eventId = event.eventId ?? crypto.randomUUID();
  return toJson({ ...event, eventId, occurredAt: event.occurredAt ?? new Date() });
}

/** As many JSON entries, from `start` on, as one request should carry. */
export function batchAt(entries: readonly string[], start: number): string[] {
  const batch = entries.slice(start, start + MAX_BATCH_ENTRIES);
  let byteCount = 0;
  const firstLeftOut = batch.findIndex((entry, index) => {
    byteCount += utf8.encode(entry).length + 1;
    return index > 0 && byteCount > MAX_BATCH_BYTES;
  });
  return firstLeftOut < 0 ? batch : batch.slice(0, firstLeftOut);
}
