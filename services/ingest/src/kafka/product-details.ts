import { isNo, isYes, readCategories, usualProductStatus } from '@bestboard/files/values';
import { isObject, type ProductField } from '@bestboard/ranking';
import { asNumber } from '../adapters/amount.ts';

export type Fields = Partial<Record<ProductField, unknown>>;

/** A list or an object is no word, and may not even turn into text. */
const asWord = (value: unknown) => (typeof value === 'object' ? undefined : value);
/** A database has no other way to write a flag than 0 and 1, or Y and N. */
const asFlag = (value: unknown) =>
  isYes(asWord(value)) || (isNo(asWord(value)) ? false : (value ?? undefined));
const asList = (value: unknown) => (value === undefined ? value : [value ?? []].flat());

/** A category may be an object. One that has only an id says nothing that a board could show. */
function categoriesOf(given: unknown): string[] | undefined {
  const paths = asList(given)?.map((each) =>
    isObject(each) ? (each.path ?? each.fullName ?? each.full_name ?? each.name ?? each.title) : each,
  );
  const named = paths?.filter((path) => path !== undefined && path !== null);
  return paths?.length && !named?.length
    ? undefined
    : named?.flatMap((path) => readCategories(path, undefined));
}

/** True if any field says so, and undefined if none speaks of it. One that is no flag is left for the schema to refuse. */
const anyOf = (...flags: unknown[]) => flags.find(Boolean) ?? flags.find((flag) => flag !== undefined);

/** A product's fields as `PUT /api/v1/products` takes them, from the ways in which files may have them too. */
export function detailsOf({ productId, stock, inStock, visible, status, deleted, ...given }: Fields): object {
  const statuses = [
    usualProductStatus(asWord(inStock ?? stock), true),
    usualProductStatus(asWord(visible), false),
    // What a status's code means is the shop's own affair.
    typeof asNumber(status) === 'string' ? usualProductStatus(status, false) : undefined,
  ];
  const says = (yes: (typeof statuses)[number], no: typeof yes) =>
    statuses.includes(yes) || (statuses.includes(no) ? false : undefined);
  // A flag, or the time of the deletion.
  const isDeleted = deleted === undefined ? undefined : deleted !== null && !isNo(asWord(deleted));
  return {
    ...given,
    price: asNumber(given.price),
    categories: categoriesOf(given.categories),
    variantIds: asList(given.variantIds),
    soldOut: asFlag(given.soldOut) ?? says('soldOut', 'inStock'),
    hidden: anyOf(asFlag(given.hidden), says('hidden', 'listed'), isDeleted),
  };
}
