import type { ScorePart, ScoreShares } from '@bestboard/api';
import { readScoreShares } from '@bestboard/ledger';
import { type Signal, type Sums, signalsOf } from '@bestboard/ranking';
import type { Lookup } from '../../boards/lookup.ts';
import { breakDown, inUnits, pointsOf, tidy } from '../breakdown.ts';
import { scoringOf } from './scoring.ts';

/** Who made a product's score on the lookup's board. */
export async function reportScoreShares(
  lookup: Lookup,
  productId: string,
  size: number,
  signal: AbortSignal,
): Promise<Omit<ScoreShares, 'variant'>> {
  const { algorithm, spec } = lookup;
  const { ledger, catalogue } = lookup.sources;
  const scoring = scoringOf(lookup, spec);
  const shares = await readScoreShares(ledger, productId, scoring, size, signal);
  const total = pointsOf(inUnits(shares.total, scoring.divisor), algorithm);
  const weighted = signalsOf(algorithm.weights);
  const describe = (sums: Sums<Signal>): ScorePart => {
    const counted = inUnits(sums, scoring.divisor);
    const points = pointsOf(counted, algorithm);
    const signals = Object.fromEntries(weighted.map((name) => [name, counted[name]]));
    return { signals, points, share: total > 0 ? tidy(points / total) : 0 };
  };
  const [trend] = spec.trend ? await breakDown(ledger, spec, algorithm, [productId], shares.seq) : [];
  return {
    productId,
    product: JSON.parse(catalogue.detailsJsonOf(productId)),
    algorithm,
    score: trend?.score ?? total,
    points: total,
    list: shares.listed.map(({ id, kind, sums }) => ({ id, kind, ...describe(sums) })),
    others: { shoppers: shares.others.count, ...describe(shares.others.sums) },
    anonymous: describe(shares.anonymous),
    erased: { shoppers: shares.erased.count, ...describe(shares.erased.sums) },
    untraced: describe(shares.untraced),
  };
}
