import { ApiError, type BestPlaces, type FacetQuery, type ProductRank, type Ranks } from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { quote, readId } from '@bestboard/ranking';
import { Lookup, type Sources } from '../boards/lookup.ts';
import { flagFacetsOf } from '../query/shopper.ts';
import { placesOpenTo, type Reader, readOpenBoard } from './limits.ts';

const BEST_PLACES_DEPTH = 1000;
const MAX_CATEGORIES_SEARCHED = 50;

/** The places that given products earned, by the algorithm that the shopper's own lists use. */
export function createRankService(sources: Sources, flags: Flags) {
  const { ledger, catalogue } = sources;

  const lookUp = async (
    input: FacetQuery,
    { shopper, hasKey }: Reader,
    productIds: readonly string[],
    depth = Number.POSITIVE_INFINITY,
  ) => {
    const query = await readOpenBoard(sources, input, hasKey);
    const { variant, algorithm } = flags.choose(query.rankingName, shopper, flagFacetsOf(query));
    const lookup = new Lookup(sources, query, algorithm);
    const places = Math.min(depth, placesOpenTo(ledger, hasKey));
    return { ranks: await lookup.ranksOf(productIds, places), variant, stale: lookup.basis.stale };
  };

  const readPublicId = (given: string) => {
    const productId = readId('productId', given);
    if (catalogue.listingOf(productId).hidden)
      throw new ApiError('NOT_FOUND', `there is no product ${quote(productId)}`);
    return productId;
  };

  return {
    async one(given: string, input: FacetQuery, reader: Reader): Promise<ProductRank> {
      const productId = readPublicId(given);
      const {
        ranks: [rank = null],
        ...served
      } = await lookUp(input, reader, [productId]);
      // One that no public page lists may not have been launched.
      const isOpen = rank !== null || !Number.isFinite(placesOpenTo(ledger, reader.hasKey));
      return {
        productId,
        product: isOpen ? JSON.parse(catalogue.detailsJsonOf(productId)) : null,
        rank,
        ...served,
      };
    },

    async many(given: readonly (string | number)[], input: FacetQuery, reader: Reader): Promise<Ranks> {
      const productIds = given.map((id) => readId('productId', id));
      const { ranks, ...served } = await lookUp(input, reader, productIds);
      return { list: productIds.map((productId, at) => ({ productId, rank: ranks[at] ?? null })), ...served };
    },

    async bestPlaces(given: string, input: FacetQuery, reader: Reader): Promise<BestPlaces> {
      const productId = readPublicId(given);
      const categories = [
        'ALL',
        ...catalogue.listingOf(productId).categories.slice(0, MAX_CATEGORIES_SEARCHED),
      ];
      const found = await Promise.all(
        categories.map(async (category) => ({
          category,
          ...(await lookUp({ ...input, category: [category] }, reader, [productId], BEST_PLACES_DEPTH)),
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
