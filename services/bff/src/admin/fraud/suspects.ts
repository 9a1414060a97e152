import type { SuspectList } from '@bestboard/api';
import { findSuspects, type WiderBoard } from '@bestboard/ledger';
import { type BoardSpec, EVERYONE, type Facets, isListed, MIN_WITNESSES } from '@bestboard/ranking';
import type { Lookup } from '../../boards/lookup.ts';
import { scoringOf } from './scoring.ts';

const PLACES_JUDGED = 1000;
const PLACES_COMPARED_WITH = 128;
/** With this many shoppers to compare with, a category's own habits are a better guide than the shop's. */
const AMPLE_WITNESSES = 1000;

const readHead = async (lookup: Lookup, spec: BoardSpec, places: number) =>
  (await lookup.read(spec, places, { start: 0, count: places })).productIds;

/** A small category, a trend's few risers or a quiet hour may hold little but the ring itself. */
function widerBoardsOf(lookup: Lookup): WiderBoard[] {
  const { query } = lookup;
  const steps: [isWider: boolean, Partial<Facets>, belowWitnesses: number][] = [
    [query.categories.length > 0 || query.ranking.trend, { categories: [] }, AMPLE_WITNESSES],
    [query.gender !== 'ALL' || query.age !== 'ALL', { categories: [], ...EVERYONE }, MIN_WITNESSES],
    [query.period !== 'MONTHLY', { categories: [], ...EVERYONE, period: 'MONTHLY' }, MIN_WITNESSES],
  ];
  return steps
    .filter(([isWider]) => isWider)
    .map(([, facets, belowWitnesses]) => {
      const { trend: _trend, ...spec } = lookup.specFor({ ...query, ...facets });
      const readProductIds = () => readHead(lookup, spec, PLACES_COMPARED_WITH);
      return { scoring: scoringOf(lookup, spec), belowWitnesses, readProductIds };
    });
}

/** The products of the lookup's board whose scores look made up. */
export async function reportSuspects(
  lookup: Lookup,
  size: number,
  signal: AbortSignal,
): Promise<Omit<SuspectList, 'variant'>> {
  const { ledger, catalogue } = lookup.sources;
  const productIds = await readHead(lookup, lookup.spec, PLACES_JUDGED);
  const query = {
    scoring: scoringOf(lookup, lookup.spec),
    productIds,
    isEligible: (productId: string) => isListed(catalogue.listingOf(productId), lookup.query),
    widerBoards: widerBoardsOf(lookup),
    size,
  };
  const found = await findSuspects(ledger, query, signal);
  const list = found.list.map(({ productId, reasons, share, ring, isSampled }) => ({
    productId,
    product: JSON.parse(catalogue.detailsJsonOf(productId)),
    rank: productIds.indexOf(productId) + 1 || null,
    reasons,
    share: Number(share.toFixed(4)),
    shoppers: [...new Set(ring.map(({ id }) => id))],
    sampled: isSampled,
  }));
  return { list, total: found.count, judged: found.judgedCount, algorithm: lookup.algorithm };
}
