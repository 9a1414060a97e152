import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Dice, RoleProcess } from '@bestboard/testkit';
import { CLOSED_MONTH_DAYS_AGO, DAY_MS } from './boards.ts';
import { waitUntil } from './patience.ts';
import { importToUndo, killInExclusion, killInUndo } from './recounts.ts';
import type { Shop } from './shop.ts';
import { leadingRanker, type Stack } from './stack.ts';

const OUTAGE_MS = 1000;
const REPLIES_TO_LOSE = 25;
/** Longer requests are nearly all the ranker's writes. */
const SHORT_REQUEST_BYTES = 1000;

/** Recovery is timed from the moment a fault resolves. What it resolves to runs after that, to restore the stack. */
type Fault = (stack: Stack, dice: Dice, shop: Shop) => Promise<(() => unknown) | undefined>;

async function killProcess(victim: RoleProcess) {
  await victim.end();
  return () => victim.start();
}

async function restart(server: { kill(): Promise<void>; start(): Promise<void> }, meanwhile = () => {}) {
  await server.kill();
  meanwhile();
  await delay(OUTAGE_MS);
  await server.start();
  return undefined;
}

const keptSnapshot = ({ redis }: Stack) => `${redis.snapshotPath}.kept`;
const putSnapshotBack = (stack: Stack) =>
  writeFileSync(stack.redis.snapshotPath, readFileSync(keptSnapshot(stack)));

/** Keeps the snapshot that later faults go back to. */
export async function keepSnapshot(stack: Stack): Promise<void> {
  await stack.redisClient.save();
  writeFileSync(keptSnapshot(stack), readFileSync(stack.redis.snapshotPath));
}

/**
 * Loses the one reply that is certain to matter: Redis has added a view, and the ranker does not know it. Nothing
 * else is on its way, and the view lies in a month that is over, whose board is never made again.
 */
async function loseReplyToAdd({ proxy }: Stack, shop: Shop): Promise<void> {
  const lostBefore = proxy.lostReplies;
  const productId = `lost-reply-${lostBefore}`;
  proxy.losesReplyTo = (request) =>
    proxy.lostReplies === lostBefore && request.includes('["pendingSeq"') && request.includes(productId);
  const occurredAt = Date.now() - CLOSED_MONTH_DAYS_AGO * DAY_MS;
  await shop.send('http', [{ eventId: productId, type: 'view', productId, userId: productId, occurredAt }]);
  await waitUntil('the reply to an add was lost', () => proxy.lostReplies > lostBefore);
}

export const FAULTS = {
  /** The same measurements with no fault, to compare with. */
  none: async () => undefined,
  'kill-ingest': ({ roles }, dice) => killProcess(dice.pick(roles.ingest)),
  'kill-ranker': async (stack) => killProcess(await leadingRanker(stack)),
  'kill-bff': ({ roles }, dice) => killProcess(dice.pick(roles.bff)),
  /** It wakes after the other has taken over, still believing that it leads. */
  async 'freeze-ranker'(stack) {
    const leader = await leadingRanker(stack);
    leader.signal('SIGSTOP');
    return () => leader.signal('SIGCONT');
  },
  /** It comes back empty. */
  'kill-redis': ({ redis }) => restart(redis, () => rmSync(redis.snapshotPath, { force: true })),
  'kill-postgres': ({ postgres }) => restart(postgres),
  'kill-broker': ({ kafka }) => restart(kafka),
  'wipe-redis': ({ redisClient }) => redisClient.flushall().then(() => undefined),
  'restore-snapshot': (stack) => restart(stack.redis, () => putSnapshotBack(stack)),
  /** As in a failover behind a proxy, no connection breaks. */
  async 'roll-back-redis'(stack) {
    putSnapshotBack(stack);
    await stack.redisClient.call('DEBUG', 'RELOAD', 'NOSAVE');
    return undefined;
  },
  async 'drop-replies'({ proxy }, dice) {
    const enough = proxy.lostReplies + REPLIES_TO_LOSE;
    proxy.losesReplyTo = (request) => dice.chance(request.length > SHORT_REQUEST_BYTES ? 0.15 : 0.005);
    await waitUntil('replies were lost', () => proxy.lostReplies >= enough);
    proxy.losesReplyTo = () => false;
    return undefined;
  },
  'kill-in-exclusion': killInExclusion,
  'kill-in-undo': killInUndo,
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

/** What some faults do first, before their traffic starts. The boards are checked after it. */
export const OPENINGS: Partial<Record<FaultName, (stack: Stack, shop: Shop) => Promise<void>>> = {
  'drop-replies': loseReplyToAdd,
  'kill-in-undo': importToUndo,
};

/** These change the past in the midst of traffic. */
export const RECOUNTING_FAULTS: FaultName[] = ['kill-in-exclusion', 'kill-in-undo'];
