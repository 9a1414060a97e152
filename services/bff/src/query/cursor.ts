import { hash } from 'node:crypto';
import { MAX_PAGE_SIZE } from '@bestboard/api';
import { InputError } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';

/**
 * Where a reader is on a moving board. It lists the products already served, and the next page is the
 * best of the rest: so none repeats and none is skipped, and no server has to remember anything.
 */
export interface Cursor {
  offset: number;
  size: number;
  /** A fingerprint of each product served. Empty from `STEADY_PLACES` on, where paging goes by offset alone. */
  served: string[];
}

export const STEADY_PLACES = 1000;

/** Five bytes keep 1,000 products inside an 8 KB URL, and mistake one for another in one such walk of a million. */
const FINGERPRINT_BYTES = 5;
const HEADER_BYTES = FINGERPRINT_BYTES + 6;

const fingerprints = new LRUCache<string, string>({
  max: 200_000,
  memoMethod: (text) => hash('sha256', text, 'binary').slice(0, FINGERPRINT_BYTES),
});

export function fingerprintOf(text: string): string {
  // Marking one as used costs several cache misses, for each product of each page.
  return fingerprints.peek(text) ?? fingerprints.memo(text);
}

export function encodeCursor({ offset, size, served }: Cursor, boardKey: string): string {
  const bytes = Buffer.from(
    fingerprintOf(boardKey).padEnd(HEADER_BYTES) + (offset < STEADY_PLACES ? served.join('') : ''),
    'binary',
  );
  bytes.writeUInt32BE(offset, FINGERPRINT_BYTES);
  bytes.writeUInt16BE(size, FINGERPRINT_BYTES + 4);
  return bytes.toString('base64url');
}

export function decodeCursor(text: string, boardKey: string): Cursor {
  const bytes = Buffer.from(text, 'base64url');
  const offset = bytes.length < HEADER_BYTES ? 0 : bytes.readUInt32BE(FINGERPRINT_BYTES);
  const size = offset === 0 ? 0 : bytes.readUInt16BE(FINGERPRINT_BYTES + 4);
  const servedCount = offset < STEADY_PLACES ? offset : 0;
  if (size < 1 || size > MAX_PAGE_SIZE || bytes.length !== HEADER_BYTES + servedCount * FINGERPRINT_BYTES) {
    throw new InputError("cursor is not one that bestboard gave; send a reply's pagination.next unchanged");
  }
  const fingerprintAt = (at: number) => bytes.toString('binary', at, at + FINGERPRINT_BYTES);
  if (fingerprintAt(0) !== fingerprintOf(boardKey)) {
    throw new InputError('cursor belongs to another board; send it with the same facets as the page before');
  }
  return {
    offset,
    size,
    served: Array.from({ length: servedCount }, (_, index) =>
      fingerprintAt(HEADER_BYTES + index * FINGERPRINT_BYTES),
    ),
  };
}
