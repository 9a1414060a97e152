import { CONTENT_NAMES, MAX_ENVELOPES, openContent } from './envelopes.ts';
import { createPicker, type FieldName, foldName, listFieldNames, nameLookup, SHOP_NAME } from './names.ts';
import { EVENT_TYPES, type EventType } from './shop-event.ts';

/** Each field's other names, the more telling first. */
export const EVENT_FIELD_ALIASES = {
  eventId: [],
  type: ['eventType'],
  occurredAt: ['eventTime', 'timestamp', 'createdAt'],
  productId: [],
  orderId: [],
  lineId: ['orderItemId', 'lineItemId', 'optionId'],
  updatedAt: [],
  currency: [],
  userId: [],
  sessionId: ['userSession'],
  gender: [],
  age: [],
  quantity: ['qty'],
  unitPrice: ['price'],
  items: [],
  isBot: [],
  userAgent: [],
} as const satisfies Record<string, readonly string[]>;

export type EventField = keyof typeof EVENT_FIELD_ALIASES;
export const EVENT_FIELDS = Object.keys(EVENT_FIELD_ALIASES) as [EventField, ...EventField[]];

export type TypeMeaning = EventType | 'ignore';

const TYPE_ALIASES: Record<string, TypeMeaning> = {
  PRODUCT_VIEWED: 'view',
  ADD_TO_CART: 'cart',
  PRODUCT_LIKED: 'like',
  PRODUCT_UNLIKED: 'unlike',
  ORDER_CREATED: 'order',
  ORDER_PLACED: 'order',
  purchase: 'order',
  ORDER_CANCELLED: 'cancel',
  ORDER_CANCELED: 'cancel',
  refund: 'cancel',
  STOCK_ADJUSTED: 'ignore',
  PAYMENT_PROCESSED: 'ignore',
  REMOVE_FROM_CART: 'ignore',
};

/** A shop's own names for event types and fields, from the config file. */
export interface ShopSpellings {
  typeNames: Record<string, TypeMeaning>;
  fieldNames: Record<string, EventField>;
}

/** Types are also spelt as topics and classes are: `order.created`, `OrderCreatedEvent`. */
const foldType = (name: string) =>
  foldName(name)
    .replaceAll('.', '')
    .replace(/(?<=.)event$/, '');

export function createTypeLookup({ typeNames }: ShopSpellings): (name: string) => TypeMeaning | undefined {
  const own = EVENT_TYPES.map((type): [string, TypeMeaning] => [type, type]);
  const names = [...own, ...Object.entries(TYPE_ALIASES), ...Object.entries(typeNames)];
  const [closely, loosely] = [nameLookup(names), nameLookup(names, foldType)];
  return (name) => closely(name) ?? loosely(name);
}

export type EventFields = Partial<Record<EventField, unknown>>;

const ENVELOPE_NAMES: FieldName<'content' | 'specversion'>[] = [
  ...CONTENT_NAMES.map((name, index): FieldName<'content'> => [name, 'content', index]),
  ['specversion', 'specversion', 0],
];

/** Copies an event's known fields under their own names, from its envelopes inwards. */
export function createFieldPicker({ fieldNames }: ShopSpellings): (source: object) => EventFields {
  type Field = EventField | (typeof ENVELOPE_NAMES)[number][1];
  const pick = createPicker<Field>([...ENVELOPE_NAMES, ...listFieldNames(EVENT_FIELD_ALIASES, fieldNames)]);

  return (source) => {
    const fields: Partial<Record<Field, unknown>> = {};
    const precedences: Partial<Record<Field, number>> = {};
    pick(source, fields, precedences);
    // Outside CloudEvents, an `id` may as well be the order's or the product's.
    if (fields.specversion !== undefined) {
      const { id, time } = source as Record<string, unknown>;
      fields.eventId ??= id ?? undefined;
      fields.occurredAt ??= time ?? undefined;
    }
    for (let opened = 0; fields.content !== undefined && opened < MAX_ENVELOPES; opened++) {
      const content = openContent(fields.content);
      fields.content = undefined;
      // The content's own `type` is that of a product or a payment.
      if (fields.type !== undefined) precedences.type = Math.min(precedences.type ?? 0, 0);
      if (content) pick(content, fields, precedences);
    }
    return fields;
  };
}

/** On an item these can only be its quantity. On an event they may count its lines. */
const ITEM_QUANTITY_NAMES = [
  'quantityOrdered',
  'orderedQuantity',
  'orderQuantity',
  'orderQty',
  'itemQuantity',
  'count',
  'itemCount',
  'units',
].map(
  (name, index): FieldName<EventField> => [name, 'quantity', EVENT_FIELD_ALIASES.quantity.length + 1 + index],
);

/** The same for one of an event's `items`. A shop's path may start at the item, or lead to it through the list. */
export function createItemPicker({ fieldNames }: ShopSpellings): (item: object) => EventFields {
  const names = listFieldNames(EVENT_FIELD_ALIASES, fieldNames);
  const listNames = names.filter(([, field]) => field === 'items').map(([name]) => name.split('.').at(-1));
  const throughList = Object.entries(fieldNames).flatMap(([path, field]): FieldName<EventField>[] => {
    const steps = path.replaceAll('[]', '').split('.');
    const listAt = steps.slice(0, -1).findLastIndex((step) => listNames.includes(step));
    return listAt < 0 ? [] : [[steps.slice(listAt + 1).join('.'), field, SHOP_NAME]];
  });
  const pick = createPicker([...ITEM_QUANTITY_NAMES, ...names, ...throughList]);

  return (item) => {
    const fields: EventFields = {};
    pick(item, fields, {});
    return fields;
  };
}
