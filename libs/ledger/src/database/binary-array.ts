// Arrays in PostgreSQL's binary form, which both sides handle several times faster than text.
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;
const WORD = 2 ** 32;

const UUID_OID = 2950;
const UUID_LENGTH_HEX = '00000010';

/** Each takes the numbers from minus its `limit` up to just below that. */
const WHOLE_TYPES: Record<string, { oid: number; bytes: number; limit: number }> = {
  smallint: { oid: 21, bytes: 2, limit: 2 ** 15 },
  integer: { oid: 23, bytes: 4, limit: 2 ** 31 },
  bigint: { oid: 20, bytes: 8, limit: 2 ** 53 },
};

function writeHeader(array: Buffer, oid: number, count: number, hasNulls: boolean): Buffer {
  // One dimension, which starts at 1.
  for (const [place, field] of [1, Number(hasNulls), oid, count, 1].entries())
    array.writeInt32BE(field, place * 4);
  return array;
}

function uuidArray(keys: readonly unknown[]): Buffer {
  const hex = '00'.repeat(HEADER_BYTES) + UUID_LENGTH_HEX + keys.join(UUID_LENGTH_HEX);
  return writeHeader(Buffer.from(hex, 'hex'), UUID_OID, keys.length, false);
}

/** For one value or more. Gives nothing for another type, or if a number does not fit: as text, PostgreSQL judges it. */
export function binaryArray(values: readonly unknown[], type: string): Buffer | undefined {
  if (type === 'uuid') return uuidArray(values);
  if (!WHOLE_TYPES[type]) return undefined;
  const { oid, bytes, limit } = WHOLE_TYPES[type];
  const array = Buffer.allocUnsafe(HEADER_BYTES + values.length * (LENGTH_BYTES + bytes));
  const view = new DataView(array.buffer, array.byteOffset, array.length);
  let at = HEADER_BYTES;
  let hasNulls = false;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] ?? null;
    view.setInt32(at, value === null ? NULL_LENGTH : bytes);
    at += LENGTH_BYTES;
    hasNulls ||= value === null;
    if (value === null) continue;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < -limit || value >= limit)
      return undefined;
    if (bytes === 2) view.setInt16(at, value);
    else view.setInt32(at + bytes - 4, value);
    if (bytes === 8) view.setInt32(at, Math.floor(value / WORD));
    at += bytes;
  }
  return writeHeader(array.subarray(0, at), oid, values.length, hasNulls);
}
