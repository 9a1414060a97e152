import type { Refund } from '@bestboard/ledger';
import { foldName, InputError, quote, sumOf, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { asNumber } from '../amount.ts';
import { optional, productIdOf } from './fields.ts';
import { lineSchema, lineTotal, namesOf, orderIdOf, saleSchema } from './lines.ts';

const callSchema = z.object({ properties: saleSchema.loose() });
const givenSchema = optional(z.unknown());
type Properties = z.infer<typeof callSchema>['properties'];

/** The names of a refund's amount, the more telling first. */
const AMOUNT_NAMES = [
  /^(?:refund(?:ed)?(?:amount|total|value)|(?:amount|total)refund(?:ed)?)$/,
  ...['amount', 'total', 'revenue', 'value', 'subtotal'].map((name) => new RegExp(`^${name}$`)),
];
const WITHOUT_SHIPPING = ['revenue', 'subtotal'];
const LIKE_MONEY = /(?:amount|total|price|value|cents|credit|refund|refunded|fee|cost|shipping|tax)$/;

/** The money for goods, and whether there was any at all. Undefined if it does not say. */
function moneyOf(properties: Properties): { forGoods: number; isNone: boolean } | undefined {
  const stated = Object.keys(properties).filter((name) => givenSchema.parse(properties[name]) !== undefined);
  const [name] = AMOUNT_NAMES.flatMap((pattern) => stated.filter((each) => pattern.test(foldName(each))));
  if (name === undefined) return undefined;
  const figure = asNumber(properties[name]);
  if (typeof figure !== 'number')
    throw new InputError(`the refund's ${quote(name)} must be a number, such as 1299.5`);
  const { shipping = 0, tax = 0 } = properties;
  const sum = Math.abs(figure);
  if (WITHOUT_SHIPPING.includes(foldName(name)))
    return { forGoods: sum, isNone: sum === 0 && !shipping && !tax };
  const rest = sum - Math.abs(shipping);
  // Prices may have the tax in them, so it comes off only where it is all that is left.
  return { forGoods: rest > Math.abs(tax) + 0.005 ? rest : 0, isNone: sum === 0 };
}

/** For a refund with neither goods nor an amount, which takes the whole order unless something speaks against that. */
function isOfChargesAlone(properties: Properties): boolean {
  const names = Object.keys(properties).filter((name) => {
    const figure = asNumber(properties[name]);
    return LIKE_MONEY.test(foldName(name)) && typeof figure === 'number' && figure !== 0;
  });
  const unread = names.find((name) => !/shipping|tax/.test(foldName(name)));
  if (unread === undefined) return names.length > 0;
  throw new InputError(
    `the refund has no products, and ${quote(unread)} is not read as its amount; send the amount as total`,
  );
}

export interface CancelDetails {
  type: 'cancel';
  orderId: string;
  items: object[];
  /** For a refund whose goods are not simply the whole order. */
  money?: Omit<Refund, 'cancel'>;
}

/** Undefined if it can be told from the call alone that no goods came back. */
export function readCancel(call: unknown, isWholeOrder: boolean): CancelDetails | undefined {
  const { properties } = validate(callSchema, call);
  const { currency, product_id, productId, sku } = properties;
  const isOneLine = givenSchema.parse(product_id ?? productId ?? sku) !== undefined;
  const { products = isOneLine ? [validate(lineSchema, properties)] : [] } = properties;
  const orderId = orderIdOf(properties);
  // Matched by shopper alone, a cancel and its refund would each take off a sale.
  if (orderId === undefined) throw new InputError('properties.order_id is missing');
  const whole = { type: 'cancel', orderId, items: [] } satisfies CancelDetails;
  if (isWholeOrder) return whole;
  const lines = products.filter((line) => productIdOf(line) !== undefined && line.quantity !== 0);
  if (products.length > 0 && lines.length === 0) return undefined;
  const money = moneyOf(properties);
  if (lines.length === 0 && !money) return isOfChargesAlone(properties) ? undefined : whole;
  // Goods that come back for no money are an exchange.
  const isExchange = lines.length > 0 && money?.isNone;
  if (money?.forGoods === 0 && !isExchange) return undefined;
  const isPriced = lines.every(({ price }) => price !== undefined);
  return {
    ...whole,
    items: lines.map((line) => ({ ...namesOf(line), quantity: Math.abs(line.quantity ?? 1) })),
    money: {
      amount: isExchange ? undefined : money?.forGoods,
      currency:
        typeof currency === 'string' && /^[a-z]{3}$/i.test(currency) ? currency.toUpperCase() : undefined,
      listPrice: isPriced ? sumOf(lines, (line) => Math.abs(lineTotal(line))) : undefined,
    },
  };
}
