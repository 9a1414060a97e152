import { auditQuerySchema, guardRoutes, type RejectList, readQuery, success } from '@bestboard/api';
import { startBff } from '@bestboard/bff';
import type { Flags } from '@bestboard/flags';
import { createIntake, type Intake, ingestRoutes, startKafkaIngest } from '@bestboard/ingest';
import { listRejects, readHead } from '@bestboard/ledger';
import { startRanker } from '@bestboard/ranker';
import { startLoop } from '@bestboard/runtime';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { deliverAuditEntries, readAuditTrail } from '../shop/audit-trail.ts';
import { readKafkaSettings } from '../shop/kafka-settings.ts';
import { type Keys, loadKeys } from '../shop/keys.ts';
import type { Shop } from '../shop/shop.ts';
import { apiReference } from './api-reference.ts';
import { consoleFiles } from './console-files.ts';
import { handleErrors } from './errors.ts';
import { startKeyring } from './keyring.ts';
import { listen } from './listen.ts';
import { createMonitor, type Dependency } from './status.ts';

export const ROLES = ['ingest', 'ranker', 'bff'] as const;
export type Role = (typeof ROLES)[number];

export interface Platform {
  url: string;
  keys: Keys;
  routes: readonly { method: string; path: string }[];
}

const REJECTS_LISTED = 200;
const AUDIT_OUTBOX_EVERY_MS = 5000;

/** Becomes the leading ranker if there is none, and otherwise stands by. It stops when the shop closes. */
export async function runRanker(shop: Shop, { onDemandOnly = false } = {}): Promise<void> {
  const { ledger, context } = shop;
  const ranker = startRanker({
    ledger,
    context,
    onDemandOnly,
    catalogue: await shop.catalogue(),
    connectRedis: await shop.redis(),
  });
  shop.onClose(() => ranker.stop());
}

/** Reads Kafka, if there are brokers, until the shop closes. Gives the way to ask how that is going. */
function runKafkaIngest({ environment, ledger, context, onClose }: Shop, intake: Intake): () => Dependency {
  const settings = readKafkaSettings(environment);
  if (!settings) return () => ({ name: 'Kafka', state: 'unused' });
  const kafka = startKafkaIngest({ settings, ledger, intake, context });
  onClose(() => kafka.stop());
  return () => ({ name: 'Kafka', ...kafka.status() });
}

function unleashState({ settings }: Shop, flags: Flags): Dependency {
  const { reachable, problem } = flags.status();
  const name = settings.UNLEASH_URL ? 'Unleash' : 'Flags file';
  return { name, state: reachable ? 'up' : 'down', ...(problem && { detail: problem }) };
}

/** Starts the roles behind one HTTP port. Closing the shop drains and stops them. */
export async function startPlatform(
  shop: Shop,
  roles: readonly Role[] = ROLES,
  openRoutes?: Hono,
): Promise<Platform> {
  const { ledger, context, settings } = shop;
  const keys = loadKeys(settings, shop.folder);
  const redis = (await shop.redis())();
  const app = new Hono();
  const dependencies: (() => Dependency)[] = [];
  let checkReady = (): Promise<unknown> => readHead(ledger.db);
  const auditing = startLoop('Entering audit entries', AUDIT_OUTBOX_EVERY_MS, context.log, () =>
    deliverAuditEntries(shop),
  );
  shop.onClose(() => auditing.stop());

  if (roles.includes('ranker')) await runRanker(shop);
  if (roles.includes('ingest')) {
    const intake = createIntake(ledger, context);
    dependencies.push(runKafkaIngest(shop, intake));
    const secrets = {
      segment: settings.BESTBOARD_SEGMENT_SECRET,
      shopify: settings.BESTBOARD_SHOPIFY_SECRET,
    };
    app.route('/', ingestRoutes(ledger, intake, secrets, context));
  }
  if (roles.includes('bff')) {
    const flags = await shop.flags();
    const bff = startBff({ ledger, context, redis, flags, catalogue: await shop.catalogue() });
    shop.onClose(() => bff.stop());
    dependencies.push(() => unleashState(shop, flags));
    checkReady = bff.checkReady;
    app.route('/', consoleFiles());
    app.route('/', bff.publicRoutes).route('/api/v1/admin', bff.adminRoutes);
  }

  const readStatus = createMonitor(shop, redis, () => dependencies.map((describe) => describe()));
  app
    .route('/', apiReference())
    .get('/healthz', () => success({ roles }))
    .get('/readyz', () => checkReady().then(() => success({ roles })))
    .get('/metrics', async (c) =>
      c.text(await context.metrics.metrics(), 200, { 'content-type': context.metrics.contentType }),
    )
    .get('/api/v1/admin/status', async () => success(await readStatus()))
    .get('/api/v1/admin/audit', async (c) =>
      success(await readAuditTrail(shop, readQuery(c.req, auditQuerySchema))),
    )
    .get('/api/v1/admin/rejects', async () => {
      const rejects = await listRejects(ledger, REJECTS_LISTED);
      return success({
        rejects: rejects.map(({ rejectedAtMs, ...reject }) => ({
          at: new Date(rejectedAtMs).toISOString(),
          ...reject,
        })),
      } satisfies RejectList);
    });

  const served = guardRoutes(app, await startKeyring(shop, keys));
  if (openRoutes) served.route('/', openRoutes);
  handleErrors(served, context.log);
  const listener = await listen(
    getRequestListener(served.fetch),
    settings.HOST,
    settings.PORT,
    context.metrics,
  );
  shop.onClose(() => listener.drain());
  return { url: listener.url, keys, routes: served.routes };
}
