import { DAY_MS, groupBy, type Period, periodStart, sumOf } from '@bestboard/ranking';
import { range } from 'd3-array';
import { scoped } from '../load/cleanup.ts';
import { ONLINE_RETAIL, openRealShop, REES46, type RealShop } from './real-shops.ts';

const SCORINGS = [
  { algorithm: 'people' },
  { algorithm: 'count' },
  { ranking: 'SALES', algorithm: 'revenue' },
] as Record<string, string>[];

const SETS = [
  { name: 'REES46', set: REES46, periods: ['DAILY'] },
  { name: 'Online Retail', set: ONLINE_RETAIL, periods: ['DAILY', 'WEEKLY', 'MONTHLY'] },
] as const;

/** A date in each calendar period that the data reaches into. */
function datesOf({ period: { fromMs, toMs }, calendar }: RealShop, period: Period): string[] {
  const days = range(calendar.dayOf(fromMs), calendar.dayOf(toMs) + 1).map((day) => day * DAY_MS);
  return [...groupBy(days, (wallMs) => periodStart(period, wallMs)).values()].map(([wallMs = 0]) =>
    new Date(wallMs).toISOString().slice(0, 10),
  );
}

async function judgeBoards(
  shop: RealShop,
  period: Period,
  scoring: Record<string, string>,
  isVerbose: boolean,
) {
  const replies = [];
  for (const date of datesOf(shop, period)) {
    const reply = await shop.suspects({ ...scoring, period, date });
    if (reply.judged > 0) replies.push(reply);
    for (const { productId, reasons } of isVerbose ? reply.list : [])
      console.error(
        `${period} ${date} ${scoring.algorithm} ${productId}: ${reasons.map(({ text }) => text).join(' ')}`,
      );
  }
  const [judged, flagged] = [sumOf(replies, (each) => each.judged), sumOf(replies, (each) => each.total)];
  return `${flagged} of ${judged.toLocaleString('en')}`;
}

/** Nothing is planted, so every suspect counts as a false alarm. */
export async function studyHonestShops(data: string, isVerbose: boolean): Promise<void> {
  console.log('Products flagged with nothing planted, summed over every calendar board\n');
  console.log(`| Data | Boards | ${SCORINGS.map(({ algorithm }) => `\`${algorithm}\``).join(' | ')} |`);
  console.log(`|${' --- |'.repeat(SCORINGS.length + 2)}`);
  for (const { name, set, periods } of SETS) {
    await scoped(async () => {
      const shop = await openRealShop(data, set);
      for (const period of periods) {
        const cells = [];
        for (const scoring of SCORINGS) cells.push(await judgeBoards(shop, period, scoring, isVerbose));
        console.log(`| ${[name, period, ...cells].join(' | ')} |`);
      }
    });
  }
}
