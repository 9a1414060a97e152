import {
  type AdminBoardPage,
  type AdminEntry,
  type AdminListQuery,
  adminListQuerySchema,
  successJson,
} from '@bestboard/api';
import { BoardReader, createScoredBoards } from '@bestboard/bff';
import { AGE_FACETS, GENDER_FACETS, MINUTE_MS, PERIODS, signalsOf, validate } from '@bestboard/ranking';
import { Command } from 'commander';
import { runRanker } from '../server/platform.ts';
import { demoOption, reachRedis, withShop } from '../shop/with-shop.ts';
import { formatTable, printable } from '../terminal/table.ts';

const MAX_NAME_CHARS = 40;
const PATIENCE_MS = 2 * MINUTE_MS;

const formatNumber = (value: number) => value.toLocaleString('en', { maximumFractionDigits: 3 });

function movementOf({ rank, previousRank, pinned, filled }: AdminEntry): string {
  if (pinned || filled) return pinned ? 'pinned' : 'filled';
  if (previousRank === null) return 'new';
  return previousRank === rank ? '=' : `${previousRank > rank ? '▲' : '▼'}${Math.abs(previousRank - rank)}`;
}

function formatBoard(
  { list, algorithm, variant, stale }: AdminBoardPage,
  ranking: string,
  query: AdminListQuery,
): string {
  const { period = 'DAILY', date, gender = 'ALL', age = 'ALL', category = ['ALL'] } = query;
  const facets = [
    `${ranking} by ${variant}`,
    `${period} ${date ?? 'rolling'}`,
    `gender ${gender}`,
    `age ${age}`,
    `category ${category.join(', ')}`,
  ];
  const title = printable(facets.join(' · ')) + (stale ? ' (stale: recent events may be missing)' : '');
  if (list.length === 0) {
    return `${title}\n\nNo product is on this board.${date ? '' : ' It ends now; for an earlier time, add --date 2026-04-10.'}`;
  }
  const signals = signalsOf(algorithm.weights);
  const rows = list.map((entry) => {
    const name = [...(entry.product?.name ?? entry.product?.brand ?? '')];
    const shortName =
      name.length > MAX_NAME_CHARS ? `${name.slice(0, MAX_NAME_CHARS - 1).join('')}…` : name.join('');
    const numbers = [entry.score, ...signals.map((signal) => entry.signals[signal])];
    return [String(entry.rank), movementOf(entry), entry.productId, shortName, ...numbers.map(formatNumber)];
  });
  return `${title}\n\n${formatTable(['#', 'move', 'product', 'name', 'score', ...signals], rows, ['#', 'score', ...signals])}`;
}

export const topCommand = new Command('top')
  .description('print a board')
  .option('--ranking <name>', 'POPULARITY (default), SALES, LIKE, TRENDING or one from your config file')
  .option('--period <period>', `${PERIODS.join(', ')} (default DAILY)`)
  .option(
    '--date <date>',
    'a calendar period instead of the rolling one: 2026-04-10, 2026-04-10T15, today, yesterday',
  )
  .option('--gender <gender>', GENDER_FACETS.join(', '))
  .option('--age <band>', AGE_FACETS.join(', '))
  .option('--category <paths...>', 'such as women/bags; several give their union')
  .option('--size <count>', 'products to print (default 20)')
  .option('--page <number>', 'from 1')
  .option('--cursor <next>', "the last page's pagination.next, instead of --page")
  .option('--algorithm <name>', 'by default, the one that the flag picks')
  .option('--payload <json>', 'try weights out: \'{"weights": {"views": 1}, "halfLifeHours": 6}\'')
  .option('--fill', 'complete a thin board from wider audiences, then longer periods')
  .option('--include-sold-out', 'list sold-out products too')
  .option('--json', "print the admin API's reply")
  .addOption(demoOption())
  .action(({ json, demo, ...flags }: { json?: boolean; demo?: boolean }) => {
    const query = validate(adminListQuerySchema, flags);
    return withShop({ demo, orDemo: true }, async (shop) => {
      const { ledger } = shop;
      const sources = {
        ledger,
        catalogue: await shop.catalogue(),
        reader: new BoardReader(await reachRedis(shop), ledger),
      };
      await runRanker(shop, { onDemandOnly: true });
      const page = await createScoredBoards(sources, await shop.flags(), PATIENCE_MS).list(query, {});
      const ranking = query.ranking ?? Object.keys(ledger.config.rankings)[0] ?? '';
      console.log(json ? successJson(JSON.stringify(page)) : formatBoard(page, ranking, query));
    });
  });
