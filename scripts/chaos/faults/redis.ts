import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLOSED_MONTH_DAYS_AGO, DAY_MS, FRONT_PAGE, slotDaysAgo } from '../boards.ts';
import { waitUntil } from '../patience.ts';
import type { Shop } from '../shop.ts';
import type { Stack } from '../stack.ts';
import { type Fault, restart } from './fault.ts';

const REPLIES_TO_LOSE = 25;
/** Longer requests are nearly all the ranker's writes. */
const SHORT_REQUEST_BYTES = 1000;
const PAST_DAYS_READ = 20;
const MISSED_BYTES = 20_000;

const keptSnapshot = ({ dataDir }: Stack) => join(dataDir, 'kept.rdb');
const putSnapshotBack = (stack: Stack) =>
  writeFileSync(stack.redis.snapshotPath, readFileSync(keptSnapshot(stack)));

async function infoOf(redis: Stack['redis'], field: string): Promise<string> {
  return new RegExp(`^${field}:(\\S+)`, 'm').exec(String(await redis.command('INFO')))?.[1] ?? '';
}

/** Keeps the snapshot that later faults go back to. */
export async function keepSnapshot(stack: Stack): Promise<void> {
  await stack.redis.command('SAVE');
  writeFileSync(keptSnapshot(stack), readFileSync(stack.redis.snapshotPath));
}

/** It comes back empty. */
export const killRedis: Fault = ({ redis }) =>
  restart(redis, () => rmSync(redis.snapshotPath, { force: true }));

export const wipeRedis: Fault = ({ redis }) => redis.command('FLUSHALL').then(() => undefined);

export const restoreSnapshot: Fault = (stack) => restart(stack.redis, () => putSnapshotBack(stack));

/** No connection breaks. */
export const rollBackRedis: Fault = async (stack) => {
  putSnapshotBack(stack);
  await stack.redis.command('DEBUG', 'RELOAD', 'NOSAVE');
  return undefined;
};

export const silenceRedis: Fault = async ({ redisProxy }) => void redisProxy.silence();

/**
 * Loses the one reply that is certain to matter: Redis has put a view on a board, and the ranker does not know it.
 * Nothing else is on its way, and the view lies in a month that is over, whose window never moves. Another follows it.
 */
export async function loseReplyToUpdate({ redisProxy: proxy }: Stack, shop: Shop): Promise<void> {
  const lostBefore = proxy.lostReplies;
  const productId = `lost-reply-${lostBefore}`;
  proxy.losesReplyTo = (request) =>
    proxy.lostReplies === lostBefore && request.includes('"entries"') && request.includes(productId);
  const occurredAt = Date.now() - CLOSED_MONTH_DAYS_AGO * DAY_MS;
  const view = (eventId: string) =>
    shop.send('http', [{ eventId, type: 'view', productId, userId: eventId, occurredAt }]);
  await view(productId);
  await waitUntil('the reply to an update was lost', () => proxy.lostReplies > lostBefore);
  await view(`${productId}-next`);
  await shop.check();
}

export const dropReplies: Fault = async ({ redisProxy: proxy }, dice) => {
  const enough = proxy.lostReplies + REPLIES_TO_LOSE;
  proxy.losesReplyTo = (request) => dice.chance(request.length > SHORT_REQUEST_BYTES ? 0.15 : 0.005);
  await waitUntil('replies were lost', () => proxy.lostReplies >= enough);
  proxy.losesReplyTo = () => false;
  return undefined;
};

/** Reads past days, and then sets the limit below what Redis holds. It stays until new events show. */
export const fillRedis: Fault = async ({ redis }, _dice, { client, model }) => {
  const usedBytes = async () => Number(await infoOf(redis, 'used_memory_dataset'));
  const before = await usedBytes();
  for (let daysAgo = 1; daysAgo <= PAST_DAYS_READ; daysAgo++) {
    const date = model.clock.namesOf(slotDaysAgo(daysAgo)).day;
    await client.readExact({ ...FRONT_PAGE, date }, 1);
  }
  const shortByBytes = Math.max(before / 10, ((await usedBytes()) - before) / 2);
  const refusals = () => infoOf(redis, 'errorstat_OOM');
  const refusalsBefore = await refusals();
  await redis.command(
    'CONFIG',
    'SET',
    'maxmemory',
    Math.round(Number(await infoOf(redis, 'used_memory')) - shortByBytes),
  );
  await waitUntil('Redis refuses a write', async () => (await refusals()) !== refusalsBefore);
  return () => redis.command('CONFIG', 'SET', 'maxmemory', 0);
};

/** A replica that has missed writes takes over. The old primary is demoted, and keeps its connections. */
export const failOverRedis: Fault = async (stack) => {
  const [primary, replica] = [stack.redis, await stack.startRedis()];
  const portOf = ({ url }: Stack['redis']) => new URL(url).port;
  await replica.command('REPLICAOF', '127.0.0.1', portOf(primary));
  await waitUntil(
    'the replica has a copy',
    async () => (await infoOf(replica, 'master_link_status')) === 'up',
  );
  const offset = async () => Number(await infoOf(primary, 'master_repl_offset'));
  await replica.command('REPLICAOF', 'NO', 'ONE');
  const enough = (await offset()) + MISSED_BYTES;
  await waitUntil('the replica has missed writes', async () => (await offset()) >= enough);
  stack.redisProxy.redirect(replica.url);
  stack.redis = replica;
  await primary.command('REPLICAOF', '127.0.0.1', portOf(replica));
  return () => primary.kill();
};
