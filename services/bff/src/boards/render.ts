import type { CatalogueMirror } from '@bestboard/ledger';
import { isListed, type ProductFilter } from '@bestboard/ranking';
import type { Listed } from './list.ts';

export interface Served {
  variant: string;
  updatedAt: string;
  stale: boolean;
}

/**
 * A `BoardPage` as JSON, joined from text that the catalogue keeps ready. A product hidden since the
 * board was read is left out, so that it shows nowhere even while Redis is down.
 */
export function renderPage(
  listed: Listed,
  served: Served,
  filter: ProductFilter,
  catalogue: CatalogueMirror,
): string {
  const entries: string[] = [];
  for (const [at, { productId, mark }] of listed.entries.entries()) {
    if (!isListed(catalogue.listingOf(productId), filter)) continue;
    const place = `"rank":${listed.firstRank + entries.length},"productId":${JSON.stringify(productId)}`;
    const marks = `"previousRank":${listed.previousRanks[at]}${mark ? `,"${mark}":true` : ''}`;
    entries.push(`{${place},${marks},"product":${catalogue.detailsJsonOf(productId)}}`);
  }
  return `{"list":[${entries.join(',')}],${JSON.stringify({ pagination: listed.pagination, ...served }).slice(1)}`;
}
