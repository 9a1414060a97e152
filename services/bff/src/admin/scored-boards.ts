import type { AdminBoardPage, AdminListQuery, BoardPage, Explanation } from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { readId, type Shopper, SIGNALS } from '@bestboard/ranking';
import { listPage } from '../boards/list.ts';
import type { Sources } from '../boards/lookup.ts';
import { renderPage } from '../boards/render.ts';
import { type Breakdown, breakDown, scoreUnit, tidy } from './breakdown.ts';
import { breakDownWithHistory } from './history.ts';
import { openBoard } from './open-board.ts';

/** Boards with their scores. They hold every event accepted before the request, and join no experiment. */
export function createScoredBoards(sources: Sources, flags: Flags, patienceMs?: number) {
  const { ledger, catalogue } = sources;

  return {
    async list(input: AdminListQuery, shopper: Shopper): Promise<AdminBoardPage> {
      const { query, variant, lookup } = await openBoard(sources, flags, input, shopper, patienceMs);
      const { algorithm } = lookup;
      const listed = await listPage(lookup, query, true);
      const served = {
        variant,
        updatedAt: new Date(ledger.clock()).toISOString(),
        stale: lookup.basis.stale,
      };
      const page: BoardPage = JSON.parse(renderPage(listed, served, query, catalogue));

      const breakdowns = await breakDown(
        ledger,
        lookup.spec,
        algorithm,
        page.list.map((entry) => entry.productId),
        listed.seq,
      );
      const boardScores = new Map(listed.entries.map((entry) => [entry.productId, entry.score]));
      const unit = scoreUnit(ledger, lookup.spec, algorithm);
      const list = page.list.map((entry, at) => {
        const { score, counts, shares } = breakdowns[at] as Breakdown;
        const boardScore = boardScores.get(entry.productId);
        return {
          ...entry,
          score: boardScore === undefined ? score : tidy(boardScore * unit),
          signals: counts,
          shares,
        };
      });
      return { ...page, list, algorithm };
    },

    async explain(given: string, input: AdminListQuery, shopper: Shopper): Promise<Explanation> {
      const productId = readId('productId', given);
      const { variant, seq, lookup } = await openBoard(sources, flags, input, shopper, patienceMs);
      const { algorithm } = lookup;
      const [rank = null] = await lookup.ranksOf([productId]);
      const { counts, counted, shares, score, points, pointsBefore, history } = await breakDownWithHistory(
        ledger,
        lookup.spec,
        algorithm,
        productId,
        seq,
      );
      return {
        productId,
        product: JSON.parse(catalogue.detailsJsonOf(productId)),
        hidden: catalogue.listingOf(productId).hidden,
        pinned: lookup.pins.some((pin) => pin.productId === productId),
        rank,
        score,
        variant,
        algorithm,
        stale: lookup.basis.stale,
        signals: SIGNALS.map((signal) => {
          const weight = algorithm.weights[signal] ?? 0;
          return {
            signal,
            count: counts[signal],
            counted: counted[signal],
            weight,
            points: tidy(counted[signal] * weight),
            share: shares[signal] ?? 0,
          };
        }),
        ...(lookup.spec.trend && { trend: { points, pointsBefore } }),
        history,
      };
    },
  };
}
