import type { Calendar } from '@bestboard/ranking';

export const formatCount = (count: number) => count.toLocaleString('en');

/** `1 row`, `1,200 rows`. */
export const countOf = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatShopTime(ms: number, calendar: Calendar): string {
  return new Date(calendar.toWall(ms)).toISOString().slice(0, 16).replace('T', ' ');
}
