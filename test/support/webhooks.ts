import { createHmac } from 'node:crypto';
import { INGEST_KEY } from './shop.ts';

export const SECRET = 'shared-secret';
export const REVENUE = { ranking: 'SALES' };
export const UNITS = { ranking: 'SALES', algorithm: 'units' };
export const receipt = (counts) => ({ accepted: 0, duplicates: 0, ignored: 0, rejected: [], ...counts });

export const SEGMENT_PATH = '/api/v1/webhooks/segment';
let callCount = 0;
export const track = (event, properties, fields = {}) => ({
  type: 'track',
  messageId: `m${++callCount}`,
  timestamp: '2026-04-10T06:00:00.000Z',
  event,
  properties,
  ...fields,
});
export const toSegment = (shop, body) => shop.call('POST', SEGMENT_PATH, { key: INGEST_KEY, body });

export const SHOPIFY_PATH = '/api/v1/webhooks/shopify';
// Neighbours that a double cannot tell apart.
export const [TOTE, CAP] = ['9007199254740993001', '9007199254740993002'];
export const WITH_SHOPIFY = { environment: { BESTBOARD_SHOPIFY_SECRET: SECRET } };

export function toShopify(shop, topic, payload, { secret = SECRET, headers = {} } = {}) {
  const body =
    typeof payload === 'string' ? payload : JSON.stringify(payload, null, 1).replace(/"(\d{19})"/g, '$1');
  const signature = createHmac('sha256', secret).update(body).digest('base64');
  return shop.call('POST', SHOPIFY_PATH, {
    body,
    headers: { 'x-shopify-topic': topic, 'x-shopify-hmac-sha256': signature, ...headers },
  });
}
export const order = (id, fields = {}) => ({
  id,
  created_at: '2026-04-10T02:00:00-04:00',
  cancelled_at: null,
  test: false,
  email: 'private@shop.example',
  customer: { id: 5, first_name: 'private' },
  line_items: [
    {
      product_id: TOTE,
      quantity: 3,
      price: '20.00',
      discount_allocations: [{ amount: '6.00' }, { amount: '4.00' }],
    },
    { product_id: CAP, quantity: 1, price: '15.50', discount_allocations: [] },
    { product_id: null, title: 'Tip', quantity: 1, price: '2.00' },
  ],
  ...fields,
});
export const refund = (id, orderId, ...quantities) => ({
  id,
  order_id: orderId,
  refund_line_items: quantities.map((quantity) => ({
    quantity,
    line_item: { product_id: TOTE, quantity: 3 },
  })),
});
