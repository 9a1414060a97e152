import type { Checkout } from '@bestboard/ledger';
import { InputError, orInputError, readIdOrNone } from '@bestboard/ranking';

/** An id that only adds to an event. If it is a placeholder or unfit, there is none, and the event still counts. */
export function idOrNone(value: unknown): string | undefined {
  const id =
    (typeof value === 'string' || typeof value === 'number') && orInputError(() => readIdOrNone('id', value));
  return id === false || id instanceof InputError ? undefined : id;
}

/** A storefront has Shopify's ids as `gid://shopify/Product/7`, and its webhooks as `7`. */
export const withoutGid = <Id>(id: Id) =>
  typeof id === 'string' ? id.replace(/^gid:\/\/shopify\/\w+\//, '') : id;

type Names = Partial<Record<'cart' | 'checkout' | 'order', unknown[]>>;

/** One side's half of a checkout, under each name that the other side may know it by. */
export function checkoutsNamed(names: Names, half: Omit<Checkout, 'reference'>): Checkout[] {
  return Object.entries(names).flatMap(([kind, values]) =>
    values.flatMap((value) => {
      // A cart's id ends in `?key=SECRET`.
      const id = idOrNone(
        typeof value === 'string' ? withoutGid(value).replace(/(\?|%3F)key.*/s, '') : value,
      );
      return id === undefined ? [] : { reference: `${kind}:${id}`, ...half };
    }),
  );
}
