import type { Checkout } from '@bestboard/ledger';
import { InputError, orInputError, readIdOrNone } from '@bestboard/ranking';

/** An id that only adds to an event. If it is a placeholder or unfit, there is none, and the event still counts. */
export function idOrNone(value: unknown): string | undefined {
  const id =
    (typeof value === 'string' || typeof value === 'number') && orInputError(() => readIdOrNone('id', value));
  return id === false || id instanceof InputError ? undefined : id;
}

type Names = Partial<Record<'cart' | 'checkout' | 'order', unknown[]>>;

/** One side's half of a checkout, under each name that the other side may know it by. */
export function checkoutsNamed(names: Names, half: Omit<Checkout, 'reference'>): Checkout[] {
  return Object.entries(names).flatMap(([kind, values]) =>
    values.flatMap((value) => {
      // A storefront has Shopify's ids as `gid://shopify/Cart/TOKEN?key=SECRET`, or a part of that.
      const id = idOrNone(
        typeof value === 'string' ? value.replace(/^gid:\/\/shopify\/\w+\/|(\?|%3F)key.*/gs, '') : value,
      );
      return id === undefined ? [] : { reference: `${kind}:${id}`, ...half };
    }),
  );
}
