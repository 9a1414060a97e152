import { auditQuerySchema, guardRoutes, type RejectList, readQuery, success } from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { createIntake, type Intake, ingestRoutes, startKafkaIngest } from '@bestboard/ingest';
import { HistoryBreakError, listRejects } from '@bestboard/ledger';
import { startLoop } from '@bestboard/runtime';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { Registry } from 'prom-client';
import { deliverAuditEntries, readAuditTrail } from '../shop/audit-trail.ts';
import { readKafkaSettings } from '../shop/kafka-settings.ts';
import { type Keys, loadKeys } from '../shop/keys.ts';
import type { Shop } from '../shop/shop.ts';
import { apiReference } from './api-reference.ts';
import { consoleFiles } from './console-files.ts';
import { handleErrors } from './errors.ts';
import { type Followers, runFollowers } from './followers.ts';
import { startKeyring } from './keyring.ts';
import { listen } from './listen.ts';
import { checkReadiness } from './readiness.ts';
import { ROLES, type Role } from './roles.ts';
import { createMonitor } from './status.ts';
import { createStoreProbe, type Dependency } from './stores.ts';

export interface Platform {
  url: string;
  keys: Keys;
  routes: readonly { method: string; path: string }[];
}

const REJECTS_LISTED = 200;
const AUDIT_OUTBOX_EVERY_MS = 5000;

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

function withBoards(app: Hono, followers: Followers): Hono {
  if (!followers.bff) return app;
  return new Hono()
    .route('/', app)
    .route('/', followers.bff.publicRoutes)
    .use('/api/v1/admin/*', (_, next) => {
      if (followers.areOutdated) throw new HistoryBreakError();
      return next();
    })
    .route('/api/v1/admin', followers.bff.adminRoutes);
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
  let followers: Followers;
  let served = app;
  const auditing = startLoop('Entering audit entries', AUDIT_OUTBOX_EVERY_MS, context.log, () =>
    deliverAuditEntries(shop),
  );
  shop.onClose(() => auditing.stop());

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
    dependencies.push(() => unleashState(shop, flags));
    app.route('/', consoleFiles());
  }

  const probe = createStoreProbe(ledger, redis);
  const readStatus = createMonitor(shop, redis, probe, () => dependencies.map((describe) => describe()));
  app
    .route('/', apiReference())
    .get('/healthz', () => success({ roles }))
    .get('/readyz', async (c) =>
      success(await checkReadiness(roles, c.req.query('role'), probe, followers.bff?.checkReady)),
    )
    .get('/metrics', async (c) => {
      const metrics = Registry.merge([context.metrics, followers.metrics]);
      return c.text(await metrics.metrics(), 200, { 'content-type': metrics.contentType });
    })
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

  const findKey = await startKeyring(shop, keys);
  await runFollowers(shop, roles, redis, (started) => {
    followers = started;
    served = guardRoutes(withBoards(app, started), findKey);
    if (openRoutes) served.route('/', openRoutes);
    handleErrors(served, context.log);
  });
  const listener = await listen(
    getRequestListener((request, bindings) => served.fetch(request, bindings)),
    settings.HOST,
    settings.PORT,
    context.metrics,
  );
  shop.onClose(() => listener.drain());
  return { url: listener.url, keys, routes: served.routes };
}
