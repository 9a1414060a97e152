import { LRUCache } from 'lru-cache';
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

/** Names match whatever their letter case, spaces, hyphens or underscores. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

const MAX_CACHED_NAME_CHARS = 100;

/** Looks names up by their folded form. Producers repeat a few spellings, so each is folded once. */
function nameLookup<Meaning>(names: [string, Meaning][]): (name: string) => Meaning | undefined {
  const exact = new Map(names);
  const folded = new Map(names.map(([name, meaning]) => [foldName(name), meaning]));
  const seen = new LRUCache<string, [Meaning | undefined]>({
    max: 1000,
    memoMethod: (name) => [folded.get(foldName(name))],
  });
  return (name) => exact.get(name) ?? (name.length > MAX_CACHED_NAME_CHARS ? undefined : seen.memo(name)[0]);
}

export function createTypeLookup({ typeNames }: ShopSpellings): (name: string) => TypeMeaning | undefined {
  const own = EVENT_TYPES.map((type): [string, TypeMeaning] => [type, type]);
  return nameLookup([...own, ...Object.entries(TYPE_ALIASES), ...Object.entries(typeNames)]);
}

export type EventFields = Partial<Record<EventField, unknown>>;

/**
 * Copies an object's known, non-empty fields under their own names. Everything else is left behind
 * here, since order events carry card numbers. Of two names for one field, the more telling wins.
 */
export function createFieldPicker({ fieldNames }: ShopSpellings): (source: object) => EventFields {
  const meaning = (name: string, field: EventField, precedence: number) =>
    [name, { field, precedence }] as [string, { field: EventField; precedence: number }];
  const lookUp = nameLookup([
    ...EVENT_FIELDS.flatMap((field) =>
      [field, ...EVENT_FIELD_ALIASES[field]].map((name, index) => meaning(name, field, index)),
    ),
    ...Object.entries(fieldNames).map(([name, field]) => meaning(name, field, -1)),
  ]);

  return (source) => {
    const fields: EventFields = {};
    const precedences: Partial<Record<EventField, number>> = {};
    for (const name in source) {
      const known = lookUp(name);
      const value = (source as Record<string, unknown>)[name];
      if (!known || value === null || value === undefined || value === '') continue;
      if (fields[known.field] !== undefined && (precedences[known.field] ?? 0) <= known.precedence) continue;
      fields[known.field] = value;
      if (known.precedence !== 0 || known.field in precedences) precedences[known.field] = known.precedence;
    }
    return fields;
  };
}
