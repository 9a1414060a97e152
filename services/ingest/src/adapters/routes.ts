import { ApiError, type EventReceipt, readBytes, success } from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import { Hono, type MiddlewareHandler } from 'hono';
import { MAX_BODY_BYTES } from '../http/event-body.ts';
import { replyWith } from '../http/reply.ts';
import { createSegmentReader, SEGMENT_SIGNING } from './segment/calls.ts';
import { readShopifyDelivery, SHOPIFY_SIGNING } from './shopify/deliveries.ts';
import { readSignedBytes } from './signature.ts';

export interface WebhookSecrets {
  segment?: string | undefined;
  shopify?: string | undefined;
}

interface WebhookParts {
  secrets: WebhookSecrets;
  ledger: Ledger;
  ingestOnly: MiddlewareHandler;
  limitWork: MiddlewareHandler;
  take(source: string, raws: unknown[]): Promise<EventReceipt>;
}

export function webhookRoutes({ secrets, ledger, ingestOnly, limitWork, take }: WebhookParts): Hono {
  const readSegmentCalls = createSegmentReader(ledger);
  // Segment may sign only the first call of a batch, so a request with the key needs no signature.
  const segmentSecretFor = (authorization: string | undefined) =>
    authorization ? undefined : secrets.segment;

  return new Hono()
    .post(
      '/segment',
      (c, next) => (segmentSecretFor(c.req.header('authorization')) ? next() : ingestOnly(c, next)),
      limitWork,
      async ({ req }) => {
        const secret = segmentSecretFor(req.header('authorization'));
        const bytes = await (secret
          ? readSignedBytes(req, SEGMENT_SIGNING, secret)
          : readBytes(req, MAX_BODY_BYTES));
        const raws = await readSegmentCalls(bytes);
        return replyWith(await take('segment', raws), raws.length);
      },
    )
    .post('/shopify', limitWork, async ({ req }) => {
      if (!secrets.shopify) {
        throw new ApiError('NOT_FOUND', `Shopify webhooks are off until ${SHOPIFY_SIGNING.variable} is set`);
      }
      const bytes = await readSignedBytes(req, SHOPIFY_SIGNING, secrets.shopify);
      const raws = await readShopifyDelivery(ledger, bytes, (name) => req.header(name));
      // Shopify repeats whatever gets no 2xx and then unsubscribes, so even a rejection is a 200.
      return success(await take('shopify', raws));
    });
}
