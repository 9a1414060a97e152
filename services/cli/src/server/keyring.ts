import { setTimeout as delay } from 'node:timers/promises';
import { ApiError, type FindKey, type KeyRole, type KnownKey } from '@bestboard/api';
import { BUILT_IN_KEYS, hashOfKey, NAMED_KEY_PREFIX, readKeys } from '@bestboard/ledger';
import { startLoop } from '@bestboard/runtime';
import type { Keys } from '../shop/keys.ts';
import type { Shop } from '../shop/shop.ts';

const READ_EVERY_MS = 1000;
/** A read on a connection that has gone silent must not hold up the next, which may bring a revocation. */
const READ_PATIENCE_MS = 1500;
/** However many wrong keys come, they cost PostgreSQL no more than a read in this time. */
const GATHER_MS = 50;

/**
 * The keys that stand, in memory: a request costs no query, and they go on working while PostgreSQL is down.
 * They are looked up by hash, so the time that it takes tells nothing of a key.
 */
export async function startKeyring({ ledger, context, onClose }: Shop, builtIn: Keys): Promise<FindKey> {
  // Admin comes last, and so holds if the two are the same.
  const builtInByHash = new Map(
    (['ingest', 'admin'] as const).map((role) => [
      hashOfKey(builtIn[role]),
      { name: BUILT_IN_KEYS[role], role },
    ]),
  );
  let standing = new Map<string, KnownKey>();
  let [startedReads, newestRead] = [0, 0];

  const read = async () => {
    const number = ++startedReads;
    const { named, revokedBuiltIn } = await readKeys(ledger.db);
    if (number < newestRead) return;
    newestRead = number;
    standing = new Map<string, KnownKey>([
      ...[...builtInByHash].filter(([, { name }]) => !revokedBuiltIn.includes(name)),
      ...named.map(({ hash, name, role }) => [hash, { name, role: role as KeyRole }] as const),
    ]);
  };
  const readBriefly = () => Promise.race([read(), delay(READ_PATIENCE_MS, undefined, { ref: false })]);

  await read();
  const loop = startLoop('Reading the keys', READ_EVERY_MS, context.log, readBriefly);
  onClose(() => loop.stop());

  let extraRead: Promise<void> | undefined;
  let nextRead: Promise<void> | undefined;
  /** Resolves after a read that began later than this call. Those who wait share it. */
  const readAgain = () => {
    nextRead ??= Promise.all([extraRead, delay(GATHER_MS)]).then(() => {
      nextRead = undefined;
      extraRead = readBriefly().catch(() => {});
      return extraRead;
    });
    return nextRead;
  };

  return async (token) => {
    const hash = hashOfKey(token);
    const isNamed = token.startsWith(NAMED_KEY_PREFIX);
    // It may have been made a moment ago.
    if (isNamed && !standing.has(hash)) await readAgain();
    const key = standing.get(hash);
    if (key || !(isNamed || builtInByHash.has(hash))) return key;
    throw new ApiError(
      'UNAUTHORIZED',
      'that key has been revoked, or is not of this shop; "bestboard keys create" makes another',
    );
  };
}
