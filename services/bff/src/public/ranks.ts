import { ApiError, type BestPlaces, type FacetQuery, type ProductRank, type Ranks } from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { quote, readId, type Shopper } from '@bestboard/ranking';
import { Lookup, type Sources } from '../boards/lookup.ts';
import { readBoardQuery } from '../query/board-query.ts';
import { flagFacetsOf } from '../query/shopper.ts';

const BEST_PLACES_DEPTH = 1000;
const MAX_CATEGORIES_SEARCHED = 50;

/** Where given products stand, by the algorithm that the shopper's own lists use. */
export function createRankService(sources: Sources, flags: Flags) {
  const { ledger, catalogue } = sources;

  const lookUp = async (
    input: FacetQuery,
    shopper: Shopper,
    productIds: readonly string[],
    places?: number,
  ) => {
    const query = await readBoardQuery(ledger, catalogue, input);
    const { variant, algorithm } = flags.choose(query.rankingName, shopper, flagFacetsOf(query));
    const lookup = new Lookup(sources, query, algorithm);
    return { ranks: await lookup.ranksOf(productIds, places), variant, stale: lookup.basis.stale };
  };

  const readPublicId = (given: string) => {
    const productId = readId('productId', given);
    if (catalogue.listingOf(productId).hidden)
      throw new ApiError('NOT_FOUND', `there is no product ${quote(productId)}`);
    return productId;
  };

  return {
    async one(given: string, input: FacetQuery, shopper: Shopper): Promise<ProductRank> {
      const productId = readPublicId(given);
      const { ranks, ...served } = await lookUp(input, shopper, [productId]);
      return {
        productId,
        product: JSON.parse(catalogue.detailsJsonOf(productId)),
        rank: ranks[0] ?? null,
        ...served,
      };
    },

    async many(given: readonly (string | number)[], input: FacetQuery, shopper: Shopper): Promise<Ranks> {
      const productIds = given.map((id) => readId('productId', id));
      const { ranks, ...served } = await lookUp(input, shopper, productIds);
      return { list: productIds.map((productId, at) => ({ productId, rank: ranks[at] ?? null })), ...served };
    },

    async bestPlaces(given: string, input: FacetQuery, shopper: Shopper): Promise<BestPlaces> {
      const productId = readPublicId(given);
      const categories = [
        'ALL',
        ...catalogue.listingOf(productId).categories.slice(0, MAX_CATEGORIES_SEARCHED),
      ];
      const found = await Promise.all(
        categories.map(async (category) => ({
          category,
          ...(await lookUp({ ...input, category: [category] }, shopper, [productId], BEST_PLACES_DEPTH)),
        })),
      );
      // Of equal places, the one in the wider category is the better badge; ancestors sort first.
      const places = found
        .flatMap(({ category, ranks: [rank] }) => (rank ? [{ category, rank }] : []))
        .sort((a, b) => a.rank - b.rank);
      return { productId, places, variant: found[0]?.variant ?? '', stale: found.some((each) => each.stale) };
    },
  };
}
