/** A whole number of any size: a double while that is exact, which is nearly always, and a bigint beyond. */
export type Exact = number | bigint;

export const isExact = (value: number) => Math.abs(value) <= Number.MAX_SAFE_INTEGER;
const narrowed = (value: bigint): Exact => (isExact(Number(value)) ? Number(value) : value);

export function plus(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && isExact(a + b)) return a + b;
  return narrowed(BigInt(a) + BigInt(b));
}

export function times(a: Exact, factor: number): Exact {
  return typeof a === 'number' && isExact(a * factor) ? a * factor : narrowed(BigInt(a) * BigInt(factor));
}

const LARGEST_PART = 2 ** 51;

/** Gives a sum to `visit` in parts that can be stored. Zero has none, so whatever was taken back leaves no trace. */
export function inParts<Owner>(owner: Owner, sum: Exact, visit: (owner: Owner, part: number) => void): void {
  for (let rest = sum; rest !== 0; ) {
    const part = Math.max(-LARGEST_PART, Math.min(Number(rest), LARGEST_PART));
    visit(owner, part);
    rest = plus(rest, -part);
  }
}
