import { DAY_MS, MINUTE_MS } from '@bestboard/ranking';
import { randomLcg } from 'd3-random';
import { event, search } from './shop.ts';

/** Where `startShop`'s clock stands. */
export const NOW_MS = Date.parse('2026-04-10T15:30:00+09:00');

export const idsOf = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

export const suspectsOf = (shop, query = {}) => shop.admin('GET', `/suspects?${search(query)}`);

const act = (type, productId, fields) =>
  event(type, productId, {
    ...fields,
    ...(type === 'order' && { unitPrice: 20, orderId: `${fields.userId ?? fields.sessionId} ${productId}` }),
  });

/** Shoppers who are all new, of whom most see one of 30 products and leave. A few like or buy what they see. */
export function honestEvents({
  count = 300,
  spanMs = 0.9 * DAY_MS,
  lonerShare = 0.7,
  seed = 1,
  field = 'userId',
} = {}) {
  const random = randomLcg(seed / 1000);
  return idsOf(`honest${seed}`, count).flatMap((id) => {
    const occurredAt = NOW_MS - Math.floor(random() * spanMs);
    const seen = Array.from(
      { length: random() < lonerShare ? 1 : 4 },
      () => `p${Math.floor(30 * random() ** 2)}`,
    );
    return [...new Set(seen)].flatMap((productId) =>
      ['view', ...(random() < 0.1 ? ['like'] : []), ...(random() < 0.08 ? ['order'] : [])].map((type) =>
        act(type, productId, { [field]: id, occurredAt }),
      ),
    );
  });
}

/** Each account does each of `types` to the product, one account after another until `untilMs`. */
export function ringEvents(
  ids,
  types,
  productId,
  { untilMs = NOW_MS, spanMs = 10 * MINUTE_MS, field = 'userId', ...fields } = {},
) {
  return ids.flatMap((id, index) =>
    types.map((type) =>
      act(type, productId, {
        [field]: id,
        occurredAt: untilMs - Math.floor((spanMs * index) / ids.length),
        ...fields,
      }),
    ),
  );
}
