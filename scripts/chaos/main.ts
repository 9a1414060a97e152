import { mkdtempSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@bestboard/runtime';
import { Dice } from '@bestboard/testkit';
import { Command, InvalidArgumentError, Option } from 'commander';
import { FAULTS, type FaultName, SLOW_FAULTS } from './faults/faults.ts';
import { MUTATIONS } from './package-copy.ts';
import { FaultRun } from './run.ts';
import { type Stack, type StackOptions, startStack } from './stack.ts';

const SIZES = {
  full: { events: 1_000_000, rate: 5000 },
  short: { events: 16_000, rate: 1500 },
};
const COLUMNS = ['events', 'HTTP s', 'Kafka s', 'fresh', 'stale', 'failed', 'load'];

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above zero.');
  return Number(text);
}

const options = new Command('npm run chaos --')
  .description('Break private servers under traffic, and compare every board with an independent model.')
  .option('--seed <number>', 'decides the events, the queries and the order of faults', wholeNumber, 1)
  .option('--short', 'few events, the quick faults and fewer boards')
  .option('--pooler', 'reach PostgreSQL through PgBouncer, in transaction mode')
  .option('--events <number>', `the least number of events (default: ${SIZES.full.events})`, wholeNumber)
  .option('--rate <number>', `events per second (default: ${SIZES.full.rate})`, wholeNumber)
  .addOption(new Option('--faults <names...>', 'only these, in this order').choices(Object.keys(FAULTS)))
  .addOption(
    new Option('--without <safeguard>', 'remove it from a copy of the build; the run must then fail').choices(
      Object.keys(MUTATIONS),
    ),
  )
  .parse()
  .opts<
    StackOptions & {
      seed: number;
      short?: true;
      events?: number;
      rate?: number;
      faults?: FaultName[];
    }
  >();

const row = (name: string, cells: unknown[]) =>
  console.log(name.padEnd(18) + cells.map((cell) => String(cell).padStart(9)).join(''));

async function runFaults(stack: Stack): Promise<void> {
  const { seed, short, events, rate } = { ...SIZES[options.short ? 'short' : 'full'], ...options };
  const names = (Object.keys(FAULTS) as FaultName[]).filter((name) => !short || !SLOW_FAULTS.includes(name));
  const faults = options.faults ?? new Dice(seed).shuffled(names);
  const run = new FaultRun(stack, { seed, eventsPerFault: events / faults.length, eventsPerSecond: rate });
  await run.prepare();
  console.log(
    `Seed ${seed}, ${rate} events a second, ${availableParallelism()} cores. Seconds until a new event shows; reads meanwhile.`,
  );
  row('fault', COLUMNS);
  let sent = 0;
  for (const name of faults) {
    const {
      events: count,
      httpSeconds,
      kafkaSeconds,
      fresh,
      stale,
      failed,
    } = await run.suffer(name).catch((error) => {
      throw new Error(`${name}: ${describeError(error)}`);
    });
    sent += count;
    row(name, [
      count,
      httpSeconds.toFixed(1),
      kafkaSeconds.toFixed(1),
      fresh,
      stale,
      failed,
      loadavg()[0]?.toFixed(1),
    ]);
  }
  const boardCount = await run.conclude({ isThorough: !short });
  console.log(
    `PASSED: ${sent} events, ${boardCount} whole boards equal the model's, and no acknowledged event is missing.`,
  );
}

const stops: (() => unknown)[] = [];
const interrupted = new Promise<never>((_, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => reject(new Error('interrupted')));
});
let stack: Stack | undefined;
try {
  stack = await startStack((stop) => stops.push(stop), options);
  await Promise.race([runFaults(stack), interrupted]);
} catch (error) {
  const logs = Object.values(stack?.roles ?? {}).flatMap((all) =>
    all.map(({ role, log }) => `--- ${role}\n${log}`),
  );
  const logFile = join(mkdtempSync(join(tmpdir(), 'bestboard-chaos-logs-')), 'roles.log');
  writeFileSync(logFile, logs.join('\n'));
  console.log(`The roles' last log lines are in ${logFile}`);
  console.log(`FAILED: ${describeError(error)}`);
  process.exitCode = 1;
}
for (const stop of stops.reverse())
  await Promise.resolve()
    .then(stop)
    .catch((error) => console.error(describeError(error)));
// After a failure, senders may still be retrying.
process.exit();
