import { type EventReceipt, limitBytesInProgress, parseBody, readBytes } from '@bestboard/api';
import { type Ledger, putProducts, putShoppers, recordRejects } from '@bestboard/ledger';
import { InputError, orInputError, readProduct, readShopper } from '@bestboard/ranking';
import { type Context, describeError, mapInTurns } from '@bestboard/runtime';
import { type Handler, Hono } from 'hono';
import { type WebhookSecrets, webhookRoutes } from '../adapters/routes.ts';
import type { Intake } from '../intake.ts';
import { applyUpdates } from '../updates.ts';
import { createAdmission } from './admit.ts';
import { MAX_BODY_BYTES, parseEventBody, withinEntryLimit } from './event-body.ts';
import { replyWith } from './reply.ts';

/** The sender gets every reason in the reply, so the operator's list needs only a sample. */
const REJECTS_LISTED_PER_REQUEST = 20;
const BODIES_IN_PROGRESS = 20;

async function takeUpdates<Update>(
  bytes: Buffer,
  read: (raw: unknown) => Update,
  store: (updates: Update[]) => Promise<(InputError | undefined)[]>,
): Promise<Response> {
  const body = parseBody(bytes);
  if (!Array.isArray(body)) throw new InputError('the body must be a JSON array');
  const entries = await mapInTurns(withinEntryLimit(body), (raw) => orInputError(() => read(raw)));
  return replyWith(await applyUpdates(entries, store), entries.length);
}

/** To be mounted through `guardRoutes`. */
export function ingestRoutes(
  ledger: Ledger,
  intake: Intake,
  secrets: WebhookSecrets,
  { log }: Context,
): Hono {
  const limitBytes = limitBytesInProgress(MAX_BODY_BYTES, BODIES_IN_PROGRESS);
  const admit = createAdmission(intake, ledger.config.limits.queuedEvents);
  const withBody =
    (take: (bytes: Buffer) => Promise<Response>): Handler =>
    async ({ req }) => {
      const bytes = await readBytes(req, MAX_BODY_BYTES);
      return admit(bytes, () => take(bytes));
    };

  const listRejects = async (source: string, receipt: EventReceipt) => {
    const sample = receipt.rejected.slice(0, REJECTS_LISTED_PER_REQUEST);
    await recordRejects(
      ledger,
      sample.map(({ index, reason }) => ({ source, place: `index ${index}`, reason })),
    ).catch((error) => log.warn({ cause: describeError(error) }, 'could not list rejected events'));
    return receipt;
  };
  // As in `intake.take`, nothing may hold on to `raws` while the events wait for their commit.
  const takeEvents = (source: string, raws: unknown[]) =>
    intake
      .take(
        source,
        raws.map((raw) => ({ raw })),
      )
      .then((receipt) => listRejects(source, receipt));
  const webhooks = webhookRoutes({
    secrets,
    ledger,
    // A budget of their own: a signed body is read before its sender is known.
    limitBytes: limitBytesInProgress(MAX_BODY_BYTES, BODIES_IN_PROGRESS),
    admit,
    take: takeEvents,
  });

  return new Hono()
    .post(
      '/api/v1/events',
      limitBytes,
      withBody((bytes) => {
        const raws = parseEventBody(bytes, 'the body');
        const { length } = raws;
        return takeEvents('http', raws).then((receipt) => replyWith(receipt, length));
      }),
    )
    .route('/api/v1/webhooks', webhooks)
    .put(
      '/api/v1/products',
      limitBytes,
      withBody((bytes) => takeUpdates(bytes, readProduct, (updates) => putProducts(ledger, updates))),
    )
    .put(
      '/api/v1/shoppers',
      limitBytes,
      withBody((bytes) =>
        takeUpdates(bytes, readShopper, (updates) => putShoppers(ledger, updates).then(() => [])),
      ),
    );
}
