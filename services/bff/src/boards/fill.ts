import { type Facets, PERIODS } from '@bestboard/ranking';
import { type BoardQuery, periodsOf } from '../query/board-query.ts';
import type { Lookup } from './lookup.ts';

/** The boards that may complete a thin one, nearest first: wider audiences, then the same again for each longer period. */
function widerBoards(query: BoardQuery): Facets[] {
  const periods = periodsOf(query.ranking).filter(
    (period) => PERIODS.indexOf(period) >= PERIODS.indexOf(query.period),
  );
  const genders = [...new Set([query.gender, 'ALL'] as const)];
  const ages = [...new Set([query.age, 'ALL'] as const)];
  return periods
    .flatMap((period) => genders.flatMap((gender) => ages.map((age) => ({ ...query, period, gender, age }))))
    .slice(1);
}

/** Products to follow `listed` until there are `places` in all, or the wider boards run out. */
export async function fillUpTo(lookup: Lookup, listed: readonly string[], places: number): Promise<string[]> {
  const all = new Set(listed);
  for (const facets of widerBoards(lookup.query)) {
    if (all.size >= places) break;
    const { productIds } = await lookup.read(lookup.specFor(facets), places, { start: 0, count: places });
    for (const productId of productIds) all.add(productId);
  }
  return [...all].slice(listed.length, places);
}
