import type { ExclusionPreview, ExclusionReply, Taken } from '@bestboard/api';
import { type Calendar, SIGNALS } from '@bestboard/ranking';
import { countOf, formatCount, formatShopTime } from './format.ts';
import { formatTable, printable } from './table.ts';

const SHOWN = ['events' as const, ...SIGNALS.filter((signal) => signal !== 'logRevenue')];

function formatTaken(taken: Taken): string {
  return (
    SHOWN.flatMap((name) => (taken[name] ? `${name} ${formatCount(taken[name])}` : [])).join(', ') ||
    'nothing'
  );
}

const withWarnings = (lines: string[], warnings: string[]) =>
  [...lines, ...warnings.map((warning) => `Note: ${printable(warning)}`)].join('\n');

export function formatPreview({ taken, products, warnings }: ExclusionPreview): string {
  const names = SHOWN.filter((name) => products.some((product) => product.taken[name]));
  const rows = products.map((product) => [
    product.productId,
    ...names.map((name) => formatCount(product.taken[name])),
  ]);
  const table = rows.length > 0 ? ['', formatTable(['product', ...names], rows, names)] : [];
  return withWarnings(
    [`Dry run, which changed nothing. It would take: ${formatTaken(taken)}`, ...table],
    warnings,
  );
}

export function formatExclusion({ id, state, taken, warnings }: ExclusionReply, isDemo = false): string {
  if (state === 'lifted')
    return withWarnings([`Exclusion ${id} is lifted, and its events count again.`], warnings);
  const undo = `To undo: bestboard exclude undo ${id}${isDemo ? ' --demo' : ''}`;
  return withWarnings([`Exclusion ${id} is ${state}. It took: ${formatTaken(taken)}`, undo], warnings);
}

function formatTerms(
  { shopperCount, anonymous, productIds, types, from, to }: ExclusionReply,
  calendar: Calendar,
): string {
  const time = (iso: string) => formatShopTime(Date.parse(iso), calendar);
  return [
    shopperCount > 0 && countOf(shopperCount, 'shopper'),
    anonymous && 'anonymous',
    productIds &&
      (productIds.length === 1 ? `product ${productIds[0]}` : countOf(productIds.length, 'product')),
    types?.join('/'),
    from && `from ${time(from)}`,
    to && `to ${time(to)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function formatExclusions(list: readonly ExclusionReply[], calendar: Calendar): string {
  if (list.length === 0) return 'Nothing is excluded.';
  const rows = list.map((exclusion) => [
    String(exclusion.id),
    formatShopTime(Date.parse(exclusion.createdAt), calendar),
    exclusion.state + (exclusion.progress < 1 ? ` ${Math.floor(100 * exclusion.progress)}%` : ''),
    formatTerms(exclusion, calendar),
    formatTaken(exclusion.taken),
    formatCount(exclusion.laterEvents),
    exclusion.note ?? '',
  ]);
  return formatTable(['id', 'made', 'state', 'excludes', 'took', 'later events', 'note'], rows, [
    'id',
    'later events',
  ]);
}
