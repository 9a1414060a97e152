const MORE = 128;
const LONGEST_BYTES = 8;

/** Whole numbers from 0 to 2^53, at seven bits a byte. Two packed lists, joined, are one. */
export function pack(values: ArrayLike<number>): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * LONGEST_BYTES);
  let length = 0;
  for (let at = 0; at < values.length; at++) {
    let rest = values[at] as number;
    for (; rest >= MORE; rest = Math.floor(rest / MORE)) bytes[length++] = MORE | (rest & (MORE - 1));
    bytes[length++] = rest;
  }
  return bytes.subarray(0, length);
}

export function unpack(bytes: Uint8Array): Float64Array {
  const values = new Float64Array(bytes.length);
  let count = 0;
  for (let at = 0; at < bytes.length; ) {
    let byte = bytes[at++] as number;
    let value = byte & (MORE - 1);
    for (let scale = MORE; byte >= MORE; scale *= MORE) {
      byte = bytes[at++] as number;
      value += (byte & (MORE - 1)) * scale;
    }
    values[count++] = value;
  }
  return values.subarray(0, count);
}

/** Lets a number of either sign be packed. */
export const toUnsigned = (value: number) => (value < 0 ? -2 * value - 1 : 2 * value);
export const toSigned = (value: number) => (value & 1 ? -(value + 1) / 2 : value / 2);
