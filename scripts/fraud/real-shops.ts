import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SuspectList } from '@bestboard/api';
import { openShop, startPlatform } from '@bestboard/cli';
import { type ImportOptions, importEvents } from '@bestboard/ingest';
import { startStores } from '../bench/stores.ts';
import { defer } from '../load/cleanup.ts';
import { ShopApi } from '../load/shop-api.ts';

interface DataSet {
  folder: string;
  timeZone: string;
  /** Shortly after its last event. */
  now: string;
  options: ImportOptions;
}

/** REES46, "eCommerce behavior data from multi category store": the first hours of 1 October 2019. */
export const REES46: DataSet = {
  folder: 'rees46',
  timeZone: 'Asia/Seoul',
  now: '2019-10-01T12:00:00+09:00',
  options: {},
};

/** Daqing Chen, "Online Retail", UCI Machine Learning Repository, CC BY 4.0: December 2010 and January 2011. */
export const ONLINE_RETAIL: DataSet = {
  folder: 'online-retail',
  timeZone: 'Europe/London',
  now: '2011-02-01T12:00:00Z',
  options: {
    type: 'order',
    map: Object.entries({
      orderId: 'InvoiceNo',
      productId: 'StockCode',
      quantity: 'Quantity',
      occurredAt: 'InvoiceDate',
      unitPrice: 'UnitPrice',
      userId: 'CustomerID',
    }),
  },
};

export const filesOf = (data: string, { folder }: DataSet) =>
  readdirSync(join(data, folder))
    .filter((name) => name.endsWith('.csv'))
    .sort()
    .map((name) => join(data, folder, name));

/** A running shop that holds the data set, on stores of its own. */
export async function openRealShop(data: string, set: DataSet) {
  const files = filesOf(data, set);
  const stores = await startStores();
  const environment = {
    ...stores.environment,
    PORT: '0',
    BESTBOARD_DATA_DIR: join(stores.folder, 'shop'),
    BESTBOARD_TIME_ZONE: set.timeZone,
  };
  const shop = await openShop({ environment, clock: () => Date.parse(set.now) });
  defer(shop.close);
  const { period } = await importEvents(shop.ledger, files, set.options);
  if (!period) throw new Error(`there are no events in ${join(data, set.folder)}`);
  const { url, keys } = await startPlatform(shop);
  const api = new ShopApi(url, keys);
  const suspects = (query: Record<string, string>) =>
    api.admin<SuspectList>(`/suspects?${new URLSearchParams(query)}`);
  return { api, period, calendar: shop.ledger.calendar, suspects };
}

export type RealShop = Awaited<ReturnType<typeof openRealShop>>;
