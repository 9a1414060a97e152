import type { AdminBoardPage, AdminProduct, FacetList } from '@bestboard/api';
import { quote } from '@bestboard/ranking';
import { range } from 'd3-array';
import { DateTime } from 'luxon';
import pLimit from 'p-limit';
import type { ShopApi } from './shop-api.ts';
import { PRODUCT_PREFIX, ROOT_CATEGORY } from './workload.ts';

const MONTHS_CHECKED = 20 * 12;
const MONTHS_AT_ONCE = 16;
const ANY_EVENT = JSON.stringify({ weights: { views: 1, carts: 1, likes: 1, orders: 1 } });

function refuse(api: ShopApi, evidence: string): never {
  throw new Error(
    `the shop at ${api.url} holds real data, such as ${evidence}, so nothing was sent. Test on an empty shop: see docs/load-testing.md`,
  );
}

function refuseOwnProducts(api: ShopApi, products: { productId: string }[]): void {
  const own = products.find(({ productId }) => !productId.startsWith(PRODUCT_PREFIX));
  if (own) refuse(api, `the product ${quote(own.productId)}`);
}

async function checkMonth(api: ShopApi, date: string): Promise<void> {
  const query = new URLSearchParams({ period: 'MONTHLY', date, payload: ANY_EVENT, size: '1000' });
  for (let page = 1; ; page++) {
    const { list, pagination } = await api.admin<AdminBoardPage>(`/rankings?${query}&page=${page}`);
    refuseOwnProducts(api, list);
    if (!pagination.hasNext) return;
  }
}

/** Throws unless the shop is empty, or holds only what load tests have written. It changes nothing. */
export async function refuseRealShop(api: ShopApi): Promise<void> {
  const { categories, timeZone } = await api.call<FacetList>('/api/v1/facets');
  const own = categories.find(({ path }) => path !== ROOT_CATEGORY);
  if (own) refuse(api, `the category ${quote(own.path)}`);
  refuseOwnProducts(api, (await api.admin<{ products: AdminProduct[] }>('/products')).products);

  // A shop may have events and no catalogue, or only a history that was imported.
  const today = DateTime.now().setZone(timeZone);
  await pLimit(MONTHS_AT_ONCE).map(range(MONTHS_CHECKED), (months) =>
    checkMonth(api, today.minus({ months }).toFormat('yyyy-MM-dd')),
  );
}
