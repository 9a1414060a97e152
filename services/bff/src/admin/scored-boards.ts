import {
  type AdminBoardPage,
  type AdminListQuery,
  type BoardPage,
  type Explanation,
  parseJson,
} from '@bestboard/api';
import type { Choice, Flags } from '@bestboard/flags';
import { readHead } from '@bestboard/ledger';
import {
  algorithmSchema,
  InputError,
  readId,
  type Shopper,
  SIGNALS,
  unknownChoice,
  validate,
} from '@bestboard/ranking';
import { listPage } from '../boards/list.ts';
import { Lookup, type Sources } from '../boards/lookup.ts';
import { renderPage } from '../boards/render.ts';
import { type BoardQuery, readBoardQuery, readPageQuery } from '../query/board-query.ts';
import { flagFacetsOf } from '../query/shopper.ts';
import { type Breakdown, breakDown, scoreUnit, tidy } from './breakdown.ts';
import { historyOf } from './history.ts';

function chooseAlgorithm(
  flags: Flags,
  query: BoardQuery,
  input: AdminListQuery,
  shopper: Shopper,
): Omit<Choice, 'key'> {
  const { algorithm: name, payload } = input;
  if (name !== undefined && payload !== undefined)
    throw new InputError('give either algorithm or payload, not both');
  if (payload !== undefined)
    return { variant: 'payload', algorithm: validate(algorithmSchema, parseJson(payload, 'payload')) };
  if (name === undefined) return flags.choose(query.rankingName, shopper, flagFacetsOf(query));
  const { algorithms } = query.ranking;
  const running = flags.describe(query.rankingName).experiment?.variants ?? [];
  const choices = new Map([
    ...running.map((variant) => [variant.name, variant.algorithm] as const),
    ...Object.entries(algorithms),
  ]);
  const algorithm = choices.get(name);
  if (!algorithm) throw unknownChoice(`algorithm for ${query.rankingName}`, name, [...choices.keys()]);
  return { variant: name, algorithm };
}

/** Boards with their scores. They hold every event accepted before the request, and join no experiment. */
export function createScoredBoards(sources: Sources, flags: Flags, patienceMs?: number) {
  const { ledger, catalogue } = sources;

  const catchUp = async () => {
    const head = await readHead(ledger.db);
    await catalogue.sync(head.catalogueSeq);
    return { exactAtSeq: head.seq, patienceMs };
  };

  return {
    async list(input: AdminListQuery, shopper: Shopper): Promise<AdminBoardPage> {
      const demands = await catchUp();
      const query = await readPageQuery(ledger, catalogue, input);
      const { variant, algorithm } = chooseAlgorithm(flags, query, input, shopper);
      const lookup = new Lookup(sources, query, algorithm, demands);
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
      const demands = await catchUp();
      const query = await readBoardQuery(ledger, catalogue, input);
      const { variant, algorithm } = chooseAlgorithm(flags, query, input, shopper);
      const lookup = new Lookup(sources, query, algorithm, demands);
      const [rank = null] = await lookup.ranksOf([productId]);
      const [breakdown] = await breakDown(ledger, lookup.spec, algorithm, [productId], demands.exactAtSeq);
      const { counts, counted, shares, score, points, pointsBefore } = breakdown as Breakdown;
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
        history: await historyOf(ledger, lookup.spec, algorithm, productId),
      };
    },
  };
}
