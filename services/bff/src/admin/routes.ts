import {
  type AdminProduct,
  adminListQuerySchema,
  explainQuerySchema,
  keyNameOf,
  productSearchSchema,
  productStateSchema,
  type RankingList,
  readJson,
  readQuery,
  shoppersQuerySchema,
  success,
  suspectsQuerySchema,
} from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { eraseShopper, searchProducts, setProductState } from '@bestboard/ledger';
import { InputError, readId, validate } from '@bestboard/ranking';
import { Hono, type MiddlewareHandler } from 'hono';
import type { Sources } from '../boards/lookup.ts';
import { exclusionRoutes } from '../exclusions/routes.ts';
import type { Experiments } from '../experiments/index.ts';
import { shopperOf } from '../query/shopper.ts';
import { createFraudReports } from './fraud/reports.ts';
import { pinRoutes } from './pin-routes.ts';
import { createScoredBoards } from './scored-boards.ts';

const SEARCH_RESULTS = 50;

/** Other routes read no query when they change something, and would do for real what was meant as a try. */
const refuseFalseDryRun: MiddlewareHandler = ({ req }, next) => {
  const given = req.method === 'GET' ? undefined : req.query('dryRun');
  if (given === undefined) return next();
  if (req.method !== 'POST' || !req.path.endsWith('/exclusions'))
    throw new InputError('only the making of an exclusion has a dryRun; nothing was changed');
  if (given === '') throw new InputError('dryRun needs a value: true or false');
  return next();
};

function listRankings({ ledger }: Sources, flags: Flags): RankingList {
  const rankings = Object.entries(ledger.config.rankings).map(([name, ranking]) => {
    const { flag, state, url, problems, experiment } = flags.describe(name);
    const split =
      experiment?.variants.map((variant) => ({ name: variant.name, share: variant.share })) ?? null;
    return { name, ...ranking, flag: { name: flag, state, url, problems, split } };
  });
  return { rankings };
}

/** To be mounted through `guardRoutes`. */
export function adminRoutes(sources: Sources, flags: Flags, experiments: Experiments): Hono {
  const { ledger, catalogue } = sources;
  const boards = createScoredBoards(sources, flags);
  const fraud = createFraudReports(sources, flags);
  const describeProducts = async (productIds: string[]): Promise<AdminProduct[]> => {
    await catalogue.sync();
    return productIds.map((productId) => ({
      productId,
      product: JSON.parse(catalogue.detailsJsonOf(productId)),
      hidden: catalogue.listingOf(productId).hidden,
    }));
  };

  return new Hono()
    .use(refuseFalseDryRun)
    .get('/rankings', async (c) =>
      success(await boards.list(readQuery(c.req, adminListQuerySchema), shopperOf(c.req))),
    )
    .get('/algorithms', () => success(listRankings(sources, flags)))
    .get('/products', async (c) => {
      const { search } = readQuery(c.req, productSearchSchema);
      const text = search === undefined ? '' : readId('search', search);
      return success({
        products: await describeProducts(await searchProducts(ledger, text, SEARCH_RESULTS)),
      });
    })
    .get('/products/:id/explain', async (c) =>
      success(
        await boards.explain(c.req.param('id'), readQuery(c.req, explainQuerySchema), shopperOf(c.req)),
      ),
    )
    .get('/products/:id/shoppers', async ({ req }) =>
      success(
        await fraud.shoppers(
          req.param('id'),
          readQuery(req, shoppersQuerySchema),
          shopperOf(req),
          req.raw.signal,
        ),
      ),
    )
    .get('/suspects', async ({ req }) =>
      success(await fraud.suspects(readQuery(req, suspectsQuerySchema), shopperOf(req), req.raw.signal)),
    )
    .patch('/products/:id', async (c) => {
      const productId = readId('productId', c.req.param('id'));
      const state = validate(productStateSchema, await readJson(c.req));
      await setProductState(ledger, productId, state, keyNameOf(c));
      return success((await describeProducts([productId]))[0]);
    })
    .delete('/shoppers/:id', async (c) => {
      const id = readId('id', c.req.param('id'));
      // Exposures still in memory would otherwise be written after the erasure.
      await experiments.flush();
      await eraseShopper(ledger, id, keyNameOf(c));
      return success({ erased: true });
    })
    .route('/exclusions', exclusionRoutes(ledger))
    .route('/pins', pinRoutes(sources))
    .route('/experiments', experiments.routes);
}
