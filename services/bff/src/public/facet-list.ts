import type { CategoryNode, FacetList } from '@bestboard/api';
import { AGE_FACETS, GENDER_FACETS, PERIODS } from '@bestboard/ranking';
import type { Sources } from '../boards/lookup.ts';
import { periodsOf } from '../query/board-query.ts';

const UNKNOWN_CURRENCY_SHOWN_AS = 'USD';

/** The categories that have a product to show. One of hidden products alone would give their launch away. */
function categoryTree({ catalogue }: Sources): CategoryNode[] {
  const roots: CategoryNode[] = [];
  const nodes = new Map<string, CategoryNode>();
  for (const path of [...catalogue.categories.keys()].sort()) {
    let productCount = 0;
    for (const productId of catalogue.categories.get(path) ?? [])
      if (!catalogue.listingOf(productId).hidden) productCount++;
    if (productCount === 0) continue;
    const slash = path.lastIndexOf('/');
    const node = { id: path.slice(slash + 1), path, productCount, children: [] };
    nodes.set(path, node);
    (slash < 0 ? roots : nodes.get(path.slice(0, slash))?.children)?.push(node);
  }
  return roots;
}

/** Gives the facet list as JSON, made once for each state of the catalogue. */
export function createFacetList(sources: Sources): () => string {
  const { ledger, catalogue } = sources;
  const { rankings, currency } = ledger.config;
  let made: { seq: number; json: string } | undefined;
  return () => {
    if (made?.seq !== catalogue.seq) {
      const facets: FacetList = {
        rankings: Object.keys(rankings),
        periods: [...PERIODS],
        periodsByRanking: Object.fromEntries(
          Object.entries(rankings).map(([name, ranking]) => [name, periodsOf(ranking)]),
        ),
        genders: [...GENDER_FACETS],
        ages: [...AGE_FACETS],
        categories: categoryTree(sources),
        currency: currency ?? catalogue.firstCurrency ?? UNKNOWN_CURRENCY_SHOWN_AS,
        timeZone: ledger.calendar.timeZone,
      };
      made = { seq: catalogue.seq, json: JSON.stringify(facets) };
    }
    return made.json;
  };
}
