// npm run load
import { Command, InvalidArgumentError } from 'commander';
import { runTool } from './cleanup.ts';
import { TOPIC_PREFIX } from './kafka.ts';
import { numberOption, printTable, show, writeJson } from './report.ts';
import { flashSale, ingest, kafka, type Load, mixed, reads, type Scenario } from './scenarios.ts';
import { ShopApi } from './shop-api.ts';

const program = new Command('load').description('Load tests for a bestboard deployment');

function readUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text.replace(/\/+$/, '');
  throw new InvalidArgumentError('It must look like http://127.0.0.1:3000.');
}

function addTest(name: string, description: string, scenario: Scenario): Command {
  const writes = scenario !== reads;
  const command = program
    .command(name)
    .description(description)
    .option('--url <url>', 'the server', readUrl, 'http://127.0.0.1:3000')
    .addOption(numberOption('--rate <count>', `${writes ? 'events' : 'reads'} per second`, 1000, 1_000_000))
    .addOption(numberOption('--duration <seconds>', 'how long the load lasts', 30, 3600))
    .addOption(numberOption('--seed <number>', 'the same one gives the same traffic', 1, 1e9))
    .option('--json <file>', 'write the figures there')
    .action(async (load: Load & { url: string; json?: string }) => {
      const { BESTBOARD_INGEST_KEY: ingest = '', BESTBOARD_ADMIN_KEY: admin = '' } = process.env;
      if (writes && !(ingest && admin)) {
        throw new Error(
          'set BESTBOARD_INGEST_KEY and BESTBOARD_ADMIN_KEY to the keys of the shop under test',
        );
      }
      const api = new ShopApi(load.url, { ingest, admin });
      await api.call('/readyz');
      const results = await scenario(api, load);
      const outcomes = Object.entries(results.outcomes);
      printTable(
        ['', 'Per second', 'p50 ms', 'p99 ms', 'Errors'],
        outcomes.map(([what, { perSecond, p50Ms, p99Ms, errors }]) => [
          what,
          perSecond,
          p50Ms,
          p99Ms,
          errors,
        ]),
      );
      if (results.toggleMs) console.log(`The flag's change was served after ${show(results.toggleMs)} ms.`);
      writeJson(load.json, results);
      if (outcomes.some(([, { errors }]) => errors > 0)) {
        throw new Error('some requests failed or could not go out on time, or some events never showed');
      }
    });
  if (!writes) return command;
  return command
    .addOption(numberOption('--batch <events>', 'events per request', 100, 10_000))
    .addOption(numberOption('--products <count>', 'the size of the invented catalogue', 100_000, 1_000_000));
}

const readRate = () => numberOption('--read-rate <count>', 'reads per second', 500, 1_000_000);

addTest('ingest', 'events over HTTP', ingest);
addTest('kafka', 'events through Kafka', kafka)
  .option('--brokers <list>', 'host:port, with commas between', '127.0.0.1:9092')
  .option(
    '--topic <name>',
    `one that the server reads; it must start with ${TOPIC_PREFIX}`,
    `${TOPIC_PREFIX}-events`,
  );
addTest('reads', 'pages of every period, audience and category; writes nothing', reads);
addTest('mixed', 'events and reads together', mixed).addOption(readRate());
addTest('flash-sale', 'a rush on ten products, with a flag switched in the middle', flashSale)
  .addOption(readRate())
  .requiredOption('--flags <place>', "the shop's data folder, or its UNLEASH_URL");

await runTool(program);
