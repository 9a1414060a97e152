import { InputError, quote } from '@bestboard/ranking';
import { isTimeOfDay } from '../values/times.ts';
import { fits, most } from './cell-tests.ts';
import { flagText, foldColumn } from './column-names.ts';
import type { Field } from './fields.ts';
import type { Layout } from './layout.ts';
import { checkProductIds } from './product-ids.ts';

const MAX_LISTED_COLUMNS = 30;
export const MAX_JUDGED_NAME_CHARACTERS = 100;

export function isLikely({ likely, unlikely }: Field, foldedName: string): boolean {
  return likely?.test(foldedName) === true && !unlikely?.test(foldedName);
}

function rankOf({ likeliest, lastResort }: Field, name: string): number {
  return Number(likeliest?.test(foldColumn(name)) ?? 0) - Number(lastResort?.test(foldColumn(name)) ?? 0);
}

/** A `--map` for each field that has no column, where an unused one has a likely name and values that fit. */
export function suggestions(layout: Layout): Map<string, string> {
  const { matcher, used, sample, known } = layout;
  const free = new Set(
    layout.unused().filter((name) => name.length <= MAX_JUDGED_NAME_CHARACTERS && !matcher.isIgnored(name)),
  );
  const flags = new Map<string, string>();
  const has = (field: string) => used.has(field) || flags.has(field);
  for (const [name, field] of Object.entries(matcher.fields)) {
    if (has(name) || matcher.mapped.has(name)) continue;
    // A price and a total each make the other needless.
    if ((name === 'unitPrice' || name === 'lineTotal') && (has('unitPrice') || has('lineTotal'))) continue;
    // Only a time of day adds to a date. Any other time would take its place.
    const test = name === 'occurredAt' && has('date') ? most((cell) => isTimeOfDay(String(cell))) : undefined;
    const likely = [...free].filter((each) => {
      const cells = sample.get(each) ?? [];
      return isLikely(field, foldColumn(each)) && (test ? test(cells) : fits(field, cells));
    });
    const [column] = likely.sort((a, b) => rankOf(field, b) - rankOf(field, a));
    // What a known export does not read has been left on purpose.
    if (column === undefined || (known && name !== 'productId' && name !== 'occurredAt')) continue;
    free.delete(column);
    flags.set(name, flagText('--map', `${name}=${column}`));
  }
  return flags;
}

function provides({ used, known, matcher }: Layout, field: string, suggested: Map<string, string>): boolean {
  if (used.has(field)) return true;
  if (field === 'occurredAt') return used.has('date');
  if (field === 'type') return known?.type !== undefined;
  if (field !== 'productId') return false;
  if (used.has('items') || used.has('parentId') || known?.otherTypes) return true;
  // Cancels of whole orders name no product, but a product column that was missed must not make them so.
  return used.has('orderId') && (matcher.mapped.has(field) || (!suggested.has(field) && !used.has('status')));
}

/** Throws unless the file has every mapped column and every required field. */
export function checkColumns(layout: Layout, required: readonly string[]): void {
  const { matcher, used, sample } = layout;
  const listed = [...sample.keys()].slice(0, MAX_LISTED_COLUMNS).map(quote).join(', ');
  const columns = `Its columns are ${listed}${sample.size > MAX_LISTED_COLUMNS ? ', …' : ''}`;
  for (const [field, column] of matcher.mapped) {
    if (column !== '' && !used.has(field)) {
      throw new InputError(`it has no column ${quote(column)} for --map ${field}. ${columns}`);
    }
  }
  const folded = [...sample.keys()].map(foldColumn);
  const lacking = matcher.mappedMarks.find((column) => !folded.includes(foldColumn(column)));
  if (lacking) throw new InputError(`it has no column ${quote(lacking)} for --map. ${columns}`);
  checkProductIds(layout);
  const flags = suggestions(layout);
  const missing = required.filter((field) => !provides(layout, field, flags));
  if (missing.length === 0) return;

  const listsOrders = missing.includes('productId') && !flags.has('productId') && used.has('orderId');
  const type = used.has('orderId') || used.has('quantity') ? 'order' : 'TYPE';
  for (const field of missing) {
    if (!flags.has(field)) flags.set(field, field === 'type' ? `--type ${type}` : `--map ${field}=COLUMN`);
  }
  const described = missing.map((field) => (field === 'occurredAt' ? 'the time (occurredAt)' : field));
  const advice = `it has no column for ${described.join(' or ')}. ${columns}. Try: ${[...flags.values()].join(' ')}`;
  throw new InputError(
    listsOrders
      ? `${advice}\nIf it lists orders without their products, --map productId= takes back the cancelled ones`
      : advice,
  );
}
