import {
  type AdminBoardPage,
  type AdminEntry,
  type AdminListQuery,
  adminListQuerySchema,
  successJson,
} from '@bestboard/api';
import { createScoredBoards } from '@bestboard/bff';
import { type Config, signalsOf, validate } from '@bestboard/ranking';
import { withShop } from '../shop/with-shop.ts';
import { formatBoardTitle, formatNumber, hintAtDate, shortNameOf } from '../terminal/board.ts';
import { formatTable } from '../terminal/table.ts';
import { boardCommand, type OutputFlags, openSources, PATIENCE_MS } from './board-flags.ts';

function movementOf({ rank, previousRank, pinned, filled }: AdminEntry): string {
  if (pinned || filled) return pinned ? 'pinned' : 'filled';
  if (previousRank === null) return 'new';
  return previousRank === rank ? '=' : `${previousRank > rank ? '▲' : '▼'}${Math.abs(previousRank - rank)}`;
}

function formatBoard(
  { list, algorithm, variant, stale }: AdminBoardPage,
  query: AdminListQuery,
  config: Config,
): string {
  const title =
    formatBoardTitle(query, variant, config) + (stale ? ' (stale: recent events may be missing)' : '');
  if (list.length === 0) return `${title}\n\nNo product is on this board.${hintAtDate(query)}`;
  const signals = signalsOf(algorithm.weights);
  const rows = list.map((entry) => {
    const numbers = [entry.score, ...signals.map((signal) => entry.signals[signal])];
    return [
      String(entry.rank),
      movementOf(entry),
      entry.productId,
      shortNameOf(entry.product),
      ...numbers.map(formatNumber),
    ];
  });
  return `${title}\n\n${formatTable(['#', 'move', 'product', 'name', 'score', ...signals], rows, ['#', 'score', ...signals])}`;
}

export const topCommand = boardCommand('top')
  .description('print a board')
  .option('--size <count>', 'products to print (default 20)')
  .option('--page <number>', 'from 1')
  .option('--cursor <next>', "the last page's pagination.next, instead of --page")
  .option('--fill', 'complete a thin board from wider audiences, then longer periods')
  .action(({ json, demo, ...flags }: OutputFlags) => {
    const query = validate(adminListQuerySchema, flags);
    return withShop({ demo, orDemo: true }, async (shop) => {
      const page = await createScoredBoards(await openSources(shop), await shop.flags(), PATIENCE_MS).list(
        query,
        {},
      );
      console.log(json ? successJson(JSON.stringify(page)) : formatBoard(page, query, shop.ledger.config));
    });
  });
