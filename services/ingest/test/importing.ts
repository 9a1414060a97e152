// A new shop for each test, and ways to import into it and to read it.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Ledger, openLedger, readSignals, recordEvents } from '@bestboard/ledger';
import {
  cellsOf,
  createEventReader,
  DAY_MS,
  EVERYONE,
  forEachAmount,
  OPEN_END_MS,
  readConfig,
  type ShopEvent,
  SIGNALS,
} from '@bestboard/ranking';
import { shippedFile } from '@bestboard/runtime';
import { testServers } from '@bestboard/testkit';
import { afterEach, beforeEach } from 'vitest';
import { type ImportOptions, importEvents } from '../src/import/index.ts';

const config = readConfig(JSON.parse(readFileSync(shippedFile('config/bestboard.json'), 'utf8')));
const ORDERS = 'time,order_id,sku,qty,price,user_id\n';
export let ledger: Ledger;
let folder: string;
let nowMs: number;
export let problems: string[];

beforeEach(async () => {
  nowMs = Date.parse('2026-04-20T00:00:00Z');
  problems = [];
  folder = mkdtempSync(join(tmpdir(), 'bestboard-import-'));
  const { databaseUrl } = testServers();
  ledger = await openLedger({
    databaseUrl,
    schema: `import_${randomUUID()}`,
    timeZone: 'Asia/Seoul',
    config,
    clock: () => nowMs,
  });
});
afterEach(async () => {
  await ledger.close();
  rmSync(folder, { recursive: true });
});

export function save(...contents: string[]): string[] {
  return contents.map((content, index) => {
    const path = join(folder, `${index + 1}.txt`);
    writeFileSync(path, content);
    return path;
  });
}

export const events = (contents: string | string[], options: ImportOptions = {}) =>
  importEvents(ledger, save(...[contents].flat()), {
    onProblem: ({ path, place, reason }) => problems.push(`${basename(path)} ${place}: ${reason}`),
    ...options,
  });
export const orders = (rows: string | string[], options: ImportOptions = {}) =>
  events(
    [rows].flat().map((each) => ORDERS + each),
    { type: 'order', ...options },
  );
export const advanceClock = (ms: number) => {
  nowMs += ms;
};
export const ndjson = (...records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

export function live(...sent: object[]) {
  const read = createEventReader(config.events, ledger.calendar);
  return recordEvents(
    ledger,
    sent.map((event) => read(event, { nowMs }) as ShopEvent),
  );
}

/** Each product's signals that are not zero, on one day or on all. */
export async function signals(day?: string, cells = cellsOf(EVERYONE)) {
  const fromMs = day ? Date.parse(`${day}T00:00+09:00`) : 0;
  const spans = [{ fromMs, toMs: day ? fromMs + DAY_MS : OPEN_END_MS }];
  const sums: Record<string, number> = {};
  const wanted = SIGNALS.filter((signal) => !['logRevenue', 'viewers', 'buyers'].includes(signal));
  await readSignals(ledger, { spans, signals: wanted, cells }, ({ signal, amounts }) =>
    forEachAmount(amounts, (productId, amount) => {
      const key = `${productId} ${signal}`;
      sums[key] = (sums[key] ?? 0) + amount;
    }),
  );
  const standing = Object.entries(sums).filter(([, sum]) => sum !== 0);
  return Object.fromEntries(
    standing.map(([key, sum]) => [key, /revenue|units/.test(key) ? sum / 1000 : sum]),
  );
}

export const catalogue = () =>
  ledger.db
    .selectFrom('products')
    .select(['product_id', 'name', 'brand', 'price', 'categories'])
    .where('removed', '=', false)
    .orderBy('product_id')
    .execute();
