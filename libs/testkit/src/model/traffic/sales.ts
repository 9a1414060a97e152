import { type Item, PLACEHOLDERS, type SentEvent } from '../types.ts';
import { priceFrom, skusOf } from './assortment.ts';
import type { Dice } from './dice.ts';

const QUANTITIES = [undefined, 1, 1, 1, 2, 2, 3, 7, 0.5, 1.125];
const RETURNED = [undefined, 1, 1, 1, 1, 2, 0.5];
const LINE_IDS = [undefined, undefined, undefined, undefined, 'a', 'a', 'b', 'null'];
const CURRENCIES = ['USD', 'JPY', 'JPY', 'EUR', 'GBP'];
const EDIT_STEPS_MS = [-2000, -1000, 0, 1000, 2000, 500_000];

export interface SaleSetting {
  dice: Dice;
  orderId: string;
  atMs: number;
  /** A product's index. */
  someProduct(): number;
  /** The event that this one follows up. */
  earlier: SentEvent | undefined;
  /** For every item, in place of the usual prices. */
  price: number | undefined;
}

export const itemsOf = ({ items, productId, lineId, quantity, unitPrice }: SentEvent): Item[] =>
  items ?? (productId === undefined ? [] : [{ productId, lineId, quantity, unitPrice }]);

/** Often the goods that the earlier event named, under the same name or another. */
function goods({ dice, someProduct, earlier }: SaleSetting): Item {
  const named = earlier && dice.pick(itemsOf(earlier));
  if (!named || dice.chance(0.2))
    return { productId: dice.pick(skusOf(someProduct())), lineId: dice.pick(LINE_IDS) };
  const index = /\d+/.exec(named.productId)?.[0];
  return {
    ...named,
    ...(index && dice.chance(0.2) && { productId: dice.pick(skusOf(Number(index))) }),
    ...(dice.chance(0.2) && { lineId: dice.pick(LINE_IDS) }),
  };
}

export function orderBody(setting: SaleSetting): Partial<SentEvent> {
  const { dice, orderId, earlier } = setting;
  const item = (isFlat = false): Item => {
    const { quantity, unitPrice, ...name } = goods(setting);
    const price = unitPrice !== undefined && dice.chance(0.7) ? unitPrice : priceFrom(dice);
    const isTakenOut = !isFlat && earlier && dice.chance(0.1);
    return {
      ...name,
      quantity: isTakenOut ? 0 : quantity && dice.chance(0.4) ? quantity : dice.pick(QUANTITIES),
      unitPrice: setting.price ?? (dice.chance(0.9) ? price : undefined),
    };
  };
  const currency = dice.chance(0.1) ? dice.pick(CURRENCIES) : earlier?.currency;
  if (dice.chance(0.15)) return { ...item(true), currency, orderId: dice.pick([undefined, ...PLACEHOLDERS]) };
  const updatedAt = dice.chance(earlier?.updatedAt ? 0.8 : 0.3)
    ? (earlier?.updatedAt ?? setting.atMs) + dice.pick(EDIT_STEPS_MS)
    : undefined;
  const body = dice.chance(0.4)
    ? item(true)
    : { items: Array.from({ length: 1 + dice.below(3) }, () => item()) };
  return { orderId, currency, updatedAt, ...body };
}

export function cancelBody(setting: SaleSetting, mayNameNoOrder: boolean): Partial<SentEvent> {
  const { dice, orderId } = setting;
  const item = (): Item => ({ ...goods(setting), unitPrice: undefined, quantity: dice.pick(RETURNED) });
  if (mayNameNoOrder && dice.chance(0.4))
    return { ...item(), lineId: undefined, orderId: dice.pick([undefined, undefined, 'null']) };
  if (dice.chance(0.1)) return { orderId };
  return { orderId, ...dice.pick([item(), item(), { items: [item(), item()] }]) };
}
