import type { Shop } from '../shop.ts';
import { leadingRanker, type Stack } from '../stack.ts';
import { type Fault, restart } from './fault.ts';
import { backUpAndGoOn, restorePostgres, silencePostgres } from './postgres.ts';
import { freezeRanker, freezeWriter, killProcess } from './processes.ts';
import { importToUndo, killInExclusion, killInUndo } from './recounts.ts';
import * as redis from './redis.ts';

export const FAULTS = {
  /** The same measurements with no fault, to compare with. */
  none: async () => undefined,
  'kill-ingest': ({ roles }, dice) => killProcess(dice.pick(roles.ingest)),
  'freeze-writer': freezeWriter,
  'kill-ranker': async (stack) => killProcess(await leadingRanker(stack)),
  'freeze-ranker': freezeRanker,
  'kill-bff': ({ roles }, dice) => killProcess(dice.pick(roles.bff)),
  'kill-in-exclusion': killInExclusion,
  'kill-in-undo': killInUndo,
  'kill-redis': redis.killRedis,
  'wipe-redis': redis.wipeRedis,
  'restore-snapshot': redis.restoreSnapshot,
  'roll-back-redis': redis.rollBackRedis,
  'drop-replies': redis.dropReplies,
  'silence-redis': redis.silenceRedis,
  'fill-redis': redis.fillRedis,
  'fail-over-redis': redis.failOverRedis,
  'kill-postgres': ({ postgres }) => restart(postgres),
  'restore-postgres': restorePostgres,
  'silence-postgres': silencePostgres,
  'kill-broker': ({ kafka }) => restart(kafka),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

/** What some faults do first, before their traffic starts. */
export const OPENINGS: Partial<Record<FaultName, (stack: Stack, shop: Shop) => Promise<void>>> = {
  'drop-replies': redis.loseReplyToUpdate,
  'kill-in-undo': importToUndo,
  'restore-postgres': backUpAndGoOn,
};

/** These change the past in the midst of traffic. */
export const RECOUNTING_FAULTS: FaultName[] = ['kill-in-exclusion', 'kill-in-undo'];

/** These wait out time-outs of several seconds, and have tests of their own. */
export const SLOW_FAULTS: FaultName[] = [
  'none',
  'kill-ingest',
  'freeze-writer',
  'freeze-ranker',
  'silence-redis',
  'silence-postgres',
  'kill-broker',
];
