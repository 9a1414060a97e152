import type { CategoryNode, FacetList } from '@bestboard/api';
import { AGE_FACETS, GENDER_FACETS, getOrAdd, PERIODS } from '@bestboard/ranking';
import type { Sources } from '../boards/lookup.ts';
import { periodsOf } from '../query/board-query.ts';
import { rankingsOpenTo } from './limits.ts';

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

function listFacets(sources: Sources, hasKey: boolean): FacetList {
  const { ledger, catalogue } = sources;
  const rankings = rankingsOpenTo(ledger, hasKey);
  return {
    rankings: rankings.map(([name]) => name),
    periods: [...PERIODS],
    periodsByRanking: Object.fromEntries(rankings.map(([name, ranking]) => [name, periodsOf(ranking)])),
    genders: [...GENDER_FACETS],
    ages: [...AGE_FACETS],
    categories: categoryTree(sources),
    currency: ledger.config.currency ?? catalogue.firstCurrency ?? UNKNOWN_CURRENCY_SHOWN_AS,
    timeZone: ledger.calendar.timeZone,
  };
}

/** Gives the facet list as JSON, made once for each state of the catalogue and kind of reader. */
export function createFacetList(sources: Sources): (hasKey: boolean) => string {
  const { catalogue } = sources;
  let made: { seq: number; jsonByKeyed: Map<boolean, string> } | undefined;
  return (hasKey) => {
    if (made?.seq !== catalogue.seq) made = { seq: catalogue.seq, jsonByKeyed: new Map() };
    return getOrAdd(made.jsonByKeyed, hasKey, () => JSON.stringify(listFacets(sources, hasKey)));
  };
}
