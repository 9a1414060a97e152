import { ApiError, type EventReceipt, hasKey, keyNeeded, readBytes, success } from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { Admit } from '../http/admit.ts';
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
  limitBytes: MiddlewareHandler;
  admit: Admit;
  take(source: string, raws: unknown[]): Promise<EventReceipt>;
}

export function webhookRoutes({ secrets, ledger, limitBytes, admit, take }: WebhookParts): Hono {
  const readSegmentCalls = createSegmentReader(ledger, (raws) => take('segment', raws));
  // Segment may sign only the first call of a batch, so a request with a key needs no signature.
  const readSegmentBytes = (c: Context) => {
    if (hasKey(c)) return readBytes(c.req, MAX_BODY_BYTES);
    if (secrets.segment && !c.req.header('authorization'))
      return readSignedBytes(c.req, SEGMENT_SIGNING, secrets.segment);
    throw keyNeeded('this needs a key with the role ingest or admin');
  };

  return new Hono()
    .post('/segment', limitBytes, async (c) => {
      const bytes = await readSegmentBytes(c);
      return admit(bytes, async () => {
        const { receipt, callCount } = await readSegmentCalls(bytes);
        return replyWith(receipt, callCount);
      });
    })
    .post('/shopify', limitBytes, async ({ req }) => {
      if (!secrets.shopify) {
        throw new ApiError('NOT_FOUND', `Shopify webhooks are off until ${SHOPIFY_SIGNING.variable} is set`);
      }
      const bytes = await readSignedBytes(req, SHOPIFY_SIGNING, secrets.shopify);
      return admit(bytes, async () => {
        const raws = await readShopifyDelivery(ledger, bytes, (name) => req.header(name));
        // Shopify repeats whatever gets no 2xx and then unsubscribes, so even a rejection is a 200.
        return success(await take('shopify', raws));
      });
    });
}
