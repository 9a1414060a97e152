// What a live order or cancel says in fields that are not an event's own, where dropping them would count it wrongly.
import { usualOrderStatus } from '@bestboard/files/values';
import { ownOrderIdOf } from '@bestboard/ledger';
import {
  type CancelEvent,
  createFieldPicker,
  foldName,
  InputError,
  layersOf,
  type OrderEvent,
  openContent,
  quote,
  type ShopEvent,
  type ShopSpellings,
} from '@bestboard/ranking';

const STATUS_NAMES = ['status', 'orderStatus', 'order_status', 'STATUS', 'ORDER_STATUS'];
const NAMES_GOODS =
  /^(?:(?:product|item|variant|line|lineitem|orderitem)id|sku)s?$|(?:lines|items|products)$/;
const MAX_DEPTH = 8;

/** An order's row, as Debezium sends it after each change, stays an order by its type. */
function isCalledOff(raw: unknown): boolean {
  return layersOf(raw).some((layer) =>
    STATUS_NAMES.some(
      (name) => typeof layer[name] === 'string' && usualOrderStatus(layer[name]) === 'cancelled',
    ),
  );
}

/** The row may be one line of its order, so it takes back only its own goods. */
function cancelOf(order: OrderEvent): CancelEvent {
  const { isFlat, updatedAtMs, currency, orderId = ownOrderIdOf(order), ...common } = order;
  const items = order.items.map(({ productId, lineId, quantity }) => ({
    productId,
    lineId,
    quantity: quantity || undefined,
  }));
  return { ...common, type: 'cancel', orderId, items };
}

function isFilled(name: string, value: unknown): boolean {
  // A number under a name such as `totalItems` only counts them.
  if (typeof value === 'number') return !/s$/i.test(name);
  return typeof value === 'string' ? value !== '' : Object.keys(value ?? {}).length > 0;
}

/** The path of the first field that seems to name goods. */
function findGoods(value: unknown, depth = 0): string[] | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const isList = Array.isArray(value);
  for (const [name, member] of Object.entries(isList ? value.slice(0, 1) : (openContent(value) ?? {}))) {
    if (NAMES_GOODS.test(foldName(name)) && isFilled(name, member)) return [name];
    const path = findGoods(member, depth + 1);
    if (path) return isList ? path : [name, ...path];
  }
  return undefined;
}

/** Gives the event as it is to count, or throws why it cannot be told. */
export function createSaleCheck(spellings: ShopSpellings) {
  const pickFields = createFieldPicker(spellings);
  return (event: ShopEvent, raw: object, typeName: string | undefined): ShopEvent => {
    if (event.type === 'order') return isCalledOff(raw) ? cancelOf(event) : event;
    if (event.type !== 'cancel' || event.items.length > 0) return event;
    const path = findGoods(raw);
    // A cancelled order often comes with a copy of itself.
    if (!path || /order.?cancel/i.test(String(pickFields(raw).type ?? typeName))) return event;
    throw new InputError(
      `this would cancel the whole order, but ${quote(path.join('.'))} seems to name a part of it. Name that field in events.fieldNames, or give the type ORDER_CANCELLED`,
    );
  };
}
