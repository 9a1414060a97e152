/** Adds a whole number to a hash, with the multipliers of MurmurHash3's last step. */
export function mix(hash: number, value: number): number {
  const spread = Math.imul(hash ^ value, 0x85ebca6b);
  const folded = Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35);
  return folded ^ (folded >>> 16);
}
