import { readBytes, readJson } from '@bestboard/api';
import { type Ledger, putProducts, putShoppers, recordRejects } from '@bestboard/ledger';
import { InputError, orInputError, readProduct, readShopper } from '@bestboard/ranking';
import { type Context, describeError } from '@bestboard/runtime';
import { Hono, type HonoRequest } from 'hono';
import { type WebhookSecrets, webhookRoutes } from '../adapters/routes.ts';
import type { Intake } from '../intake.ts';
import { applyUpdates } from '../updates.ts';
import { MAX_BODY_BYTES, parseEventBody, withinEntryLimit } from './event-body.ts';
import { limitWorkInProgress } from './limit-work.ts';
import { replyWith } from './reply.ts';

/** The sender gets every reason in the reply, so the operator's list needs only a sample. */
const REJECTS_LISTED_PER_REQUEST = 20;

async function takeUpdates<Update>(
  request: HonoRequest,
  read: (raw: unknown) => Update,
  store: (updates: Update[]) => Promise<(InputError | undefined)[]>,
): Promise<Response> {
  const body = await readJson(request, MAX_BODY_BYTES);
  if (!Array.isArray(body)) throw new InputError('the body must be a JSON array');
  const entries = withinEntryLimit(body).map((raw) => orInputError(() => read(raw)));
  return replyWith(await applyUpdates(entries, store), entries.length);
}

/** To be mounted through `guardRoutes`. */
export function ingestRoutes(
  ledger: Ledger,
  intake: Intake,
  secrets: WebhookSecrets,
  { log }: Context,
): Hono {
  const limitWork = limitWorkInProgress(intake);

  const takeEvents = async (source: string, raws: unknown[]) => {
    const receipt = await intake.take(
      source,
      raws.map((raw) => ({ raw })),
    );
    const sample = receipt.rejected.slice(0, REJECTS_LISTED_PER_REQUEST);
    await recordRejects(
      ledger,
      sample.map(({ index, reason }) => ({ source, place: `index ${index}`, reason })),
    ).catch((error) => log.warn({ cause: describeError(error) }, 'could not list rejected events'));
    return receipt;
  };
  const webhooks = webhookRoutes({
    secrets,
    ledger,
    // A budget of their own: a signed body is read before its sender is known.
    limitWork: limitWorkInProgress(intake),
    take: takeEvents,
  });

  return new Hono()
    .post('/api/v1/events', limitWork, async (c) => {
      const raws = parseEventBody(await readBytes(c.req, MAX_BODY_BYTES), 'the body');
      return replyWith(await takeEvents('http', raws), raws.length);
    })
    .route('/api/v1/webhooks', webhooks)
    .put('/api/v1/products', limitWork, (c) =>
      takeUpdates(c.req, readProduct, (updates) => putProducts(ledger, updates)),
    )
    .put('/api/v1/shoppers', limitWork, (c) =>
      takeUpdates(c.req, readShopper, (updates) => putShoppers(ledger, updates).then(() => [])),
    );
}
