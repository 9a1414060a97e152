import { eventSchema, productSchema, shopperSchema } from '@bestboard/ranking';
import { z } from 'zod';
import * as queries from '../queries.ts';
import * as replies from '../replies.ts';
import type { OperationGroup } from './operation.ts';

export const shopperHeaders = z
  .object({
    'x-user-id': z.string().describe("The userId of the shopper's events. It picks the flag's variant"),
    'x-session-id': z.string().describe('Their sessionId, for a guest'),
  })
  .partial();

export const reading: OperationGroup = {
  name: 'Reading',
  description:
    'For storefronts. Their replies hold no score, signal or weight. With no key they reach only the public rankings, places (1,000 by default) and days (62).',
  operations: [
    {
      id: 'listRanking',
      route: 'GET /api/v1/rankings',
      summary: 'A page of a board',
      query: queries.listQuerySchema,
      headers: shopperHeaders,
      reply: replies.boardPageSchema,
    },
    {
      id: 'listBestItems',
      route: 'POST /api/v1/best/items',
      summary: 'A page of a board, by a facet query',
      description: 'The same query as GET /api/v1/rankings. Every part is optional.',
      headers: shopperHeaders,
      body: queries.bestItemsSchema,
      example: {
        facets: { periodFacetInput: { type: 'HOURLY' }, rankingFacetInput: { type: 'POPULARITY' } },
        userSegment: { gender: 'F', age: 'THIRTIES' },
        pageRequest: { page: 1, size: 20 },
      },
      reply: replies.boardPageSchema,
    },
    {
      id: 'getRank',
      route: 'GET /api/v1/products/{id}',
      summary: "A product's place on a board",
      description: 'With a key, however far down it is. A hidden product gives 404.',
      query: queries.facetQuerySchema,
      headers: shopperHeaders,
      reply: replies.productRankSchema,
      errors: ['NOT_FOUND'],
    },
    {
      id: 'getBestPlaces',
      route: 'GET /api/v1/products/{id}/places',
      summary: "A product's places in its categories",
      query: queries.placesQuerySchema,
      headers: shopperHeaders,
      reply: replies.bestPlacesSchema,
      errors: ['NOT_FOUND'],
    },
    {
      id: 'getRanks',
      route: 'GET /api/v1/ranks',
      summary: 'The places of several products',
      query: queries.ranksQuerySchema,
      headers: shopperHeaders,
      reply: replies.ranksSchema,
    },
    {
      id: 'queryRanks',
      route: 'POST /api/v1/ranks',
      summary: 'The places of several products, by a facet query',
      headers: shopperHeaders,
      body: queries.ranksRequestSchema,
      example: { productIds: ['p7', 'p8'], facets: { rankingFacetInput: { type: 'SALES' } } },
      reply: replies.ranksSchema,
    },
    {
      id: 'listFacets',
      route: 'GET /api/v1/facets',
      summary: 'The rankings, periods, genders, ages and category tree',
      reply: replies.facetListSchema,
    },
  ],
};

export const sending: OperationGroup = {
  name: 'Sending',
  description:
    'For servers, never browsers. A request holds up to 10,000 entries and 10 MB, and is safe to send again. One bad entry never blocks the others.',
  operations: [
    {
      id: 'sendEvents',
      route: 'POST /api/v1/events',
      summary: 'Send events',
      description:
        'One event, a JSON array or NDJSON. The reply comes once the accepted events are durable. If every event is rejected the status is 400, with the same data.',
      body: z.union([z.array(eventSchema), eventSchema]),
      example: [
        { eventId: 'e1', type: 'view', productId: 'p7', userId: 'u1', gender: 'F', age: 34 },
        {
          eventId: 'e2',
          type: 'order',
          orderId: 'o1',
          items: [{ productId: 'p7', quantity: 2, unitPrice: 32 }],
        },
      ],
      reply: replies.eventReceiptSchema,
    },
    {
      id: 'putProducts',
      route: 'PUT /api/v1/products',
      summary: 'Add or change products',
      description: 'Each entry updates only the fields it has; null clears one.',
      body: z.array(productSchema),
      example: [{ productId: 'p7', name: 'Canvas tote', price: 32, categories: ['women/bags'] }],
      reply: replies.updateReceiptSchema,
    },
    {
      id: 'putShoppers',
      route: 'PUT /api/v1/shoppers',
      summary: "Add or change shoppers' profiles",
      description: 'A profile supplies the gender and age of later events that lack them.',
      body: z.array(shopperSchema),
      example: [{ userId: 'u1', gender: 'F', birthYear: 1992 }],
      reply: replies.updateReceiptSchema,
    },
    {
      id: 'takeSegmentCalls',
      route: 'POST /api/v1/webhooks/segment',
      summary: "Segment's webhook destination",
      description: 'Calls other than identify, alias and e-commerce track calls are ignored.',
      signature: 'segmentSignature',
      body: z
        .union([z.looseObject({}), z.array(z.looseObject({}))])
        .describe('One Segment call, a list of calls, or {"batch": [...]}'),
      example: { type: 'track', messageId: 'm1', event: 'Product Viewed', properties: { product_id: 'p7' } },
      reply: replies.eventReceiptSchema,
    },
    {
      id: 'takeShopifyWebhook',
      route: 'POST /api/v1/webhooks/shopify',
      summary: "Shopify's order, refund and product webhooks",
      description: '404 until the secret is set. A signed delivery gets 200 even if it is rejected.',
      signature: 'shopifySignature',
      headers: z.object({
        'X-Shopify-Topic': z
          .string()
          .describe(
            'orders/create, /paid, /updated or /cancelled; refunds/create; products/create, /update or /delete',
          ),
      }),
      body: z.looseObject({}).describe('The order, refund or product, as Shopify sends it'),
      reply: replies.eventReceiptSchema,
      errors: ['NOT_FOUND'],
    },
  ],
};
