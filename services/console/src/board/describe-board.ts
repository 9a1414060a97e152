import type { Shop } from '../shell/shop.ts';
import { categoryWords, facetWord } from '../ui/words.ts';
import { type Board, partsOfDate } from './use-board.ts';

const ROLLING_WORDS: Record<string, string> = {
  HOURLY: 'The last hour',
  DAILY: 'The last 24 hours',
  WEEKLY: 'The last 7 days',
  MONTHLY: 'The last 30 days',
};

function describeWindow(shop: Shop, { period, date }: Board): string | undefined {
  if (!date) return ROLLING_WORDS[period];
  const { day, hour } = partsOfDate(shop, date);
  const start = new Date(day);
  if (Number.isNaN(start.getTime())) return undefined;
  const month = start.toLocaleDateString('en-GB', { timeZone: 'UTC', month: 'long', year: 'numeric' });
  const fullDate = `${start.getUTCDate()} ${month}`;
  if (period === 'HOURLY') return `${fullDate}, ${hour}:00 to ${hour}:59`;
  if (period === 'WEEKLY') return `The week of ${fullDate}`;
  return period === 'MONTHLY' ? month : fullDate;
}

/** Such as "The last hour · Women, 30s · Bags". */
export function describeBoard(shop: Shop, board: Board): string {
  const audience = [board.gender, board.age].filter((facet) => facet !== 'ALL').map(facetWord);
  return [
    describeWindow(shop, board),
    audience.join(', ') || 'All shoppers',
    board.category !== 'ALL' && categoryWords(board.category),
  ]
    .filter(Boolean)
    .join(' · ');
}
