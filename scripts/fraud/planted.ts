import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { AdminBoardPage, ExclusionReply } from '@bestboard/api';
import { sumOf } from '@bestboard/ranking';
import { parse } from 'csv-parse/sync';
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { scoped } from '../load/cleanup.ts';
import { until } from '../load/timing.ts';
import { filesOf, openRealShop, REES46, type RealShop } from './real-shops.ts';
import { type Scene, STYLES } from './rings.ts';

export const SIZES = [10, 30, 200];
const FIRST_SUSPECTS = 5;
const POPULAR_PLACES = 30;

interface Trial {
  size: number;
  isPopular: boolean;
  isFound: boolean;
  accounts: number;
  held: number;
  honestIds: number;
}

function readRealEvents(data: string) {
  const rows = filesOf(data, REES46).flatMap((file) =>
    parse<Record<string, string>>(readFileSync(file), { columns: true, skip_records_with_error: true }),
  );
  return rows.map((row) => ({
    atMs: Date.parse(row.event_time as string),
    productId: row.product_id as string,
  }));
}

/** Plants a ring, asks for the suspects, and excludes the ring again, so that the next one finds the shop as it was. */
async function tryRing(
  { api, suspects }: RealShop,
  style: string,
  size: number,
  scene: Scene,
  label: string,
) {
  const { plan, accounts = size, algorithm = 'people' } = STYLES[style] as (typeof STYLES)[string];
  const ring = range(accounts).map((account) => `${label} ${account}`);
  const actsOfAccount = plan(scene, size);
  const events = ring.flatMap((userId) =>
    actsOfAccount().map(({ type, productId, atMs, order = 0 }, turn) => ({
      eventId: `${userId} ${turn}`,
      type,
      productId,
      userId,
      occurredAt: new Date(atMs).toISOString(),
      ...((type === 'order' || type === 'cancel') && { orderId: `${userId} ${order}` }),
      ...(type === 'order' && { unitPrice: 100 }),
    })),
  );
  await api.send(events, { mayRepeat: true });
  const { list } = await suspects({ algorithm, size: String(FIRST_SUSPECTS) });
  const named = list.find(({ productId }) => productId === scene.productId)?.shoppers;
  const held = named?.filter((id) => ring.includes(id)).length ?? 0;

  await api.admin('/exclusions', { shoppers: ring });
  await until('the ring is excluded', async () =>
    (await api.admin<{ list: ExclusionReply[] }>('/exclusions')).list.every(
      ({ state }) => state === 'applied',
    ),
  );
  return { isFound: held > 0, accounts, held, honestIds: held > 0 ? (named?.length ?? 0) - held : 0 };
}

async function tryStyle(data: string, style: string, seeds: number[]): Promise<Trial[]> {
  const shop = await openRealShop(data, REES46);
  const real = readRealEvents(data);
  const board = await shop.api.admin<AdminBoardPage>(`/rankings?size=${POPULAR_PLACES}`);
  const popular = board.list.map(({ productId }) => productId);
  const dull = [...new Set(real.map(({ productId }) => productId))].filter((id) => !popular.includes(id));
  const trials: Trial[] = [];
  for (const size of SIZES) {
    for (const isPopular of [false, true]) {
      for (const seed of seeds) {
        const label = `ring ${size} ${isPopular} ${seed}`;
        const random = randomLcg(createHash('sha256').update(`${style} ${label}`).digest().readUInt32BE());
        const draw = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
        const scene = {
          ...shop.period,
          random,
          productId: draw(isPopular ? popular : dull),
          drawReal: () => draw(real),
        };
        trials.push({ size, isPopular, ...(await tryRing(shop, style, size, scene, label)) });
      }
    }
  }
  return trials;
}

function rowOf(name: string, trials: Trial[]): string {
  const found = trials.filter(({ isFound }) => isFound);
  const bySize = SIZES.map((size) =>
    [false, true]
      .map((isPopular) => found.filter((each) => each.size === size && each.isPopular === isPopular).length)
      .join(' / '),
  );
  const held = (100 * sumOf(found, (each) => each.held / each.accounts)) / found.length;
  const honest = found.map((each) => each.honestIds);
  const quality = [
    `${held.toFixed(1)}%`,
    `${(sumOf(honest, Number) / found.length).toFixed(1)}; ${Math.max(...honest)}`,
  ];
  return `| ${[name, ...bySize, ...(found.length > 0 ? quality : ['', ''])].join(' | ')} |`;
}

export async function studyPlantedRings(data: string, seeds: number[]): Promise<void> {
  console.log(
    `Rings among the first ${FIRST_SUSPECTS} suspects, of ${seeds.length} on a dull / a popular product\n`,
  );
  console.log(`| Ring | ${SIZES.join(' | ')} | Of the ring in \`shoppers\` | Honest ids: mean; most |`);
  console.log(`|${' --- |'.repeat(SIZES.length + 3)}`);
  const all: Trial[] = [];
  for (const style of Object.keys(STYLES)) {
    const trials = await scoped(() => tryStyle(data, style, seeds));
    console.log(rowOf(style, trials));
    all.push(...trials);
  }
  console.log(`${rowOf(`All, of ${seeds.length * Object.keys(STYLES).length}`, all)}\n`);
}
