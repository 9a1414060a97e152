import { expect, test } from 'vitest';
import { differencesIn } from './support/faults.ts';
import { startModelRun } from './support/model-run.ts';
import { startShop } from './support/shop.ts';

const TIMEOUT_MS = 300_000;
const MINUTE_MS = 60_000;
const DAY = 24 * 60;

/** Moments at which clocks change, each on a Sunday within days of a month's end. */
const CLOCK_CHANGES = [
  ['Europe/Berlin', '2026-03-29T01:00Z'],
  ['Australia/Adelaide', '2026-04-04T16:30Z'],
  ['America/New_York', '2026-11-01T06:00Z'],
  ['America/St_Johns', '2026-03-08T05:30Z'],
  ['America/Santiago', '2026-09-06T04:00Z'],
  ['America/Havana', '2026-11-01T05:00Z'],
  ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
  ['Australia/Lord_Howe', '2026-10-03T15:30Z'],
];
/** Minutes from the change at which rounds are played. */
const ROUNDS = [-5 * DAY, -DAY, -190, -62, -4, 0, 4, 31, 66, 20 * 60, DAY - 50, DAY + 10, 3 * DAY, 9 * DAY];
const BEYOND_EVERY_WINDOW = 45 * DAY;
const TANGLED_STEPS = 100;

// MODEL_SEEDS=1-40 npm test -- test/model.test.ts
function runsOf(usualSeeds) {
  const [first = 0, last = first] = (process.env.MODEL_SEEDS ?? usualSeeds).split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => [
    first + index,
    ...CLOCK_CHANGES[(first + index) % CLOCK_CHANGES.length],
  ]);
}

test.each(runsOf('1'))(
  'boards equal the model: seed %i, %s around %s',
  { timeout: TIMEOUT_MS },
  async (seed, timeZone, change) => {
    const timeOf = (minutes) => Date.parse(change) + minutes * MINUTE_MS;
    const run = await startModelRun({ seed, timeZone, startMs: timeOf(ROUNDS[0]) });

    for (const [round, minutes] of [...ROUNDS, BEYOND_EVERY_WINDOW].entries()) {
      if (minutes === BEYOND_EVERY_WINDOW) run.forget();
      run.setNow(timeOf(minutes) + run.dice.pick([0, run.dice.below(3 * MINUTE_MS)]));
      // Windows must also move when no event comes.
      if (run.dice.chance(0.25)) await run.check();
      if (round % 2 === 0) await run.importFiles(run.dice.pick([50, 400]));
      await run.play(round === 0 ? 6000 : run.dice.pick([150, 600, 2500]));
      await run.reviseAtRest();
      if (round % 2 === 1 || round === ROUNDS.length) await run.reviseInTraffic({ undoes: round % 4 !== 1 });
      await run.checkSignals();
      await run.check({ isPublicToo: round % 4 === 2 });
      if (round % 5 === 1) await run.hideLeaders();
    }

    expect(await differencesIn(run.shop)).toEqual([]);
  },
);

test.each(runsOf('0-2'))(
  'a tangled history equals the model after every step: seed %i, %s around %s',
  async (seed, timeZone, change) => {
    let nowMs = Date.parse(change) - 2 * DAY * MINUTE_MS;
    const run = await startModelRun({ seed, timeZone, startMs: nowMs, roles: ['ingest', 'bff'] });
    for (let step = 0; step < TANGLED_STEPS; step++) {
      nowMs += run.dice.pick([1, 1, 200]) * MINUTE_MS;
      run.setNow(nowMs);
      await run.stepRegulars();
      await run.checkSignals();
    }
  },
);

test('following pagination.next over two replicas of a moving board repeats and skips nothing', async () => {
  const startMs = Date.parse('2026-04-10T15:30+09:00');
  const run = await startModelRun({ startMs });
  const replica = await startShop({ now: startMs, roles: ['bff'], environment: run.shop.environment });
  const query = { ranking: 'POPULARITY', period: 'MONTHLY', gender: 'F', age: 'ALL' };
  const listed = () =>
    run.model
      .viewAt(startMs)
      .list(query)
      .map((entry) => entry.productId);
  await run.play(3000);
  let stayed = listed();
  const served = [];

  for (let turn = 0, cursor: string | undefined; cursor !== null; turn++) {
    await run.shop.scored({ ...query, size: 1000 });
    const { list, pagination } = await [run.shop, replica][turn % 2].get('/rankings', {
      ...query,
      size: 90,
      cursor,
    });
    served.push(...list.map((entry) => entry.productId));
    cursor = pagination.next;
    await run.play(200);
    const now = new Set(listed());
    stayed = stayed.filter((productId) => now.has(productId));
  }

  expect(stayed.length).toBeGreaterThan(200);
  expect(new Set(served).size).toBe(served.length);
  expect(served).toEqual(expect.arrayContaining(stayed));
});
