import type { AdminEntry, FacetQuery } from '@bestboard/api';
import type { Config } from '@bestboard/ranking';
import { printable } from './table.ts';

const MAX_NAME_CHARS = 40;

export const formatNumber = (value: number) => value.toLocaleString('en', { maximumFractionDigits: 3 });

export function shortNameOf(product: AdminEntry['product']): string {
  const name = [...(product?.name ?? product?.brand ?? '')];
  return name.length > MAX_NAME_CHARS ? `${name.slice(0, MAX_NAME_CHARS - 1).join('')}…` : name.join('');
}

export function formatBoardTitle(query: FacetQuery, variant: string, { rankings }: Config): string {
  const { ranking = Object.keys(rankings)[0], period = 'DAILY', date } = query;
  const { gender = 'ALL', age = 'ALL', category = ['ALL'] } = query;
  const facets = [
    `${ranking} by ${variant}`,
    `${period} ${date ?? 'rolling'}`,
    `gender ${gender}`,
    `age ${age}`,
    `category ${category.join(', ')}`,
  ];
  return printable(facets.join(' · '));
}

/** For a board that came out empty. */
export const hintAtDate = ({ date }: FacetQuery) =>
  date ? '' : ' It ends now; for an earlier time, add --date 2026-04-10.';
