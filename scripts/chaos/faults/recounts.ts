import type { Dice } from '@bestboard/testkit';
import { Violation, waitUntil } from '../patience.ts';
import { SHOPPERS, type Shop } from '../shop.ts';
import { leadingRanker, type Stack, withPostgres } from '../stack.ts';

/** After the orders, after the likes, or halfway through the days of views. */
const KILLED_AT_PROGRESS = [0.01, 0.16, 0.5];
const OVERLAPPING_EVENTS = 1500;
const OVERLAPPING_REGULARS = 40;
const PATIENCE_MS = 120_000;

/**
 * Kills both processes that may be running a recount, while it is partly done: the one that `start` sets to work,
 * and the leading ranker. A recount can be over in a moment, so this takes turns with it at the writers' lock.
 */
async function killInRecount(stack: Stack, dice: Dice, start: () => () => Promise<unknown>) {
  const [ranker, least] = [await leadingRanker(stack), dice.pick(KILLED_AT_PROGRESS)];
  await withPostgres(stack, async (postgres) => {
    const takeLock = 'begin; select from ledger_head for update; select progress from recounts';
    await postgres.query(takeLock);
    const killStarter = start();
    for (const endMs = performance.now() + PATIENCE_MS; performance.now() < endMs; ) {
      // One query, so that the lock is asked for again at once.
      const results = await postgres.query(`commit; ${takeLock}`);
      if ([results].flat().at(-1)?.rows[0]?.progress >= least)
        return void (await Promise.all([killStarter(), ranker.end()]));
    }
    throw new Violation('no recount was seen in progress');
  });
  return ranker;
}

const recountsDone = (stack: Stack) =>
  withPostgres(stack, (postgres) =>
    waitUntil(
      'a ranker has finished the recount',
      async () => !(await postgres.query('select from recounts')).rowCount,
    ),
  );

/** It excludes a third of the shoppers. */
export async function killInExclusion(stack: Stack, dice: Dice, shop: Shop) {
  const numbers = Array.from({ length: SHOPPERS / 3 }, () => dice.below(SHOPPERS));
  const step = shop.revisions.exclude({
    shoppers: ['ru0', ...numbers.flatMap((number) => [`u${number}`, `s${number}`])],
  });
  const server = dice.pick(stack.roles.bff);
  const ranker = await killInRecount(stack, dice, () => {
    // The request dies with its server.
    shop.startExclusion(step, [server]).catch(() => {});
    return () => server.end();
  });
  shop.unheard.push(step);
  return () => Promise.all([server.start(), ranker.start(), recountsDone(stack)]);
}

/** Live events then overlap the file, so that the undo has some to bring out of its shadow. */
export async function importToUndo(_stack: Stack, shop: Shop): Promise<void> {
  await shop.importFile();
  shop.traffic.startRound();
  await shop.send('http', shop.traffic.more(OVERLAPPING_EVENTS, Date.now()));
  for (let count = 0; count < OVERLAPPING_REGULARS; count += 5)
    await shop.tell(shop.regulars.delivery(5, Date.now()));
  await shop.check();
}

export async function killInUndo(stack: Stack, dice: Dice, shop: Shop) {
  const step = shop.revisions.undo();
  const ranker = await killInRecount(stack, dice, () => {
    const undoing = shop.startUndo(step);
    const ended = undoing.catch(() => {});
    return () => {
      undoing.child.kill('SIGKILL');
      return ended;
    };
  });
  shop.unheard.push(step);
  return () => Promise.all([ranker.start(), recountsDone(stack)]);
}
