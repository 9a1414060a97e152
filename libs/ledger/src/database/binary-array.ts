// Arrays in PostgreSQL's binary form, which both sides handle several times faster than text.
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;
const WORD = 2 ** 32;

interface ElementType {
  oid: number;
  bytes: number;
  /** For whole numbers: they lie from minus this up to just below it. */
  limit?: number;
}

const ELEMENT_TYPES: Record<string, ElementType> = {
  smallint: { oid: 21, bytes: 2, limit: 2 ** 15 },
  integer: { oid: 23, bytes: 4, limit: 2 ** 31 },
  bigint: { oid: 20, bytes: 8, limit: 2 ** 53 },
  uuid: { oid: 2950, bytes: 16 },
};

/** Gives nothing for another type, or if a number does not fit. As text, PostgreSQL then judges it. */
export function binaryArray(values: readonly unknown[], type: string): Buffer | undefined {
  if (!ELEMENT_TYPES[type]) return undefined;
  const { oid, bytes, limit } = ELEMENT_TYPES[type];
  const array = Buffer.allocUnsafe(HEADER_BYTES + values.length * (LENGTH_BYTES + bytes));
  const view = new DataView(array.buffer, array.byteOffset, array.length);
  let at = HEADER_BYTES;
  let hasNulls = 0;
  for (const value of values) {
    const isNull = value === null || value === undefined;
    view.setInt32(at, isNull ? NULL_LENGTH : bytes);
    at += LENGTH_BYTES;
    if (isNull) {
      hasNulls = 1;
      continue;
    }
    if (limit === undefined) {
      if (array.write(value as string, at, bytes, 'hex') < bytes) return undefined;
    } else {
      if (typeof value !== 'number' || !Number.isInteger(value) || value < -limit || value >= limit)
        return undefined;
      if (bytes === 2) view.setInt16(at, value);
      else view.setInt32(at + bytes - 4, value);
      if (bytes === 8) view.setInt32(at, Math.floor(value / WORD));
    }
    at += bytes;
  }
  // One dimension, which starts at 1.
  for (const [place, field] of [1, hasNulls, oid, values.length, 1].entries())
    view.setInt32(place * 4, field);
  return array.subarray(0, at);
}
