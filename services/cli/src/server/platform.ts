import { type RejectList, requireKey, success } from '@bestboard/api';
import { startBff } from '@bestboard/bff';
import type { Flags } from '@bestboard/flags';
import { createIntake, type Intake, ingestRoutes, startKafkaIngest } from '@bestboard/ingest';
import { listRejects, readHead } from '@bestboard/ledger';
import { startRanker } from '@bestboard/ranker';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { readKafkaSettings } from '../shop/kafka-settings.ts';
import { type Keys, loadKeys } from '../shop/keys.ts';
import type { Shop } from '../shop/shop.ts';
import { apiReference } from './api-reference.ts';
import { consoleFiles } from './console-files.ts';
import { handleErrors } from './errors.ts';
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
  extraRoutes?: Hono,
): Promise<Platform> {
  const { ledger, context, settings } = shop;
  const keys = loadKeys(settings, shop.folder);
  const redis = (await shop.redis())();
  const app = new Hono();
  const adminOnly = requireKey('admin', keys.admin);
  const dependencies: (() => Dependency)[] = [];
  let checkReady = (): Promise<unknown> => readHead(ledger.db);
  handleErrors(app, context.log);
  app.use('/api/v1/admin/*', adminOnly);

  if (roles.includes('ranker')) await runRanker(shop);
  if (roles.includes('ingest')) {
    const intake = createIntake(ledger, context);
    dependencies.push(runKafkaIngest(shop, intake));
    const secrets = {
      segment: settings.BESTBOARD_SEGMENT_SECRET,
      shopify: settings.BESTBOARD_SHOPIFY_SECRET,
    };
    app.route('/', ingestRoutes(ledger, intake, { ingest: keys.ingest, ...secrets }, context));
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
  if (extraRoutes) app.route('/', extraRoutes);

  const readStatus = createMonitor(shop, redis, () => dependencies.map((describe) => describe()));
  app
    .route('/', apiReference())
    .get('/healthz', () => success({ roles }))
    .get('/readyz', () => checkReady().then(() => success({ roles })))
    .get('/metrics', adminOnly, async (c) =>
      c.text(await context.metrics.metrics(), 200, { 'content-type': context.metrics.contentType }),
    )
    .get('/api/v1/admin/status', async () => success(await readStatus()))
    .get('/api/v1/admin/rejects', async () => {
      const rejects = await listRejects(ledger, REJECTS_LISTED);
      return success({
        rejects: rejects.map(({ rejectedAtMs, ...reject }) => ({
          at: new Date(rejectedAtMs).toISOString(),
          ...reject,
        })),
      } satisfies RejectList);
    });

  const listener = await listen(getRequestListener(app.fetch), settings.HOST, settings.PORT, context.metrics);
  shop.onClose(() => listener.drain());
  return { url: listener.url, keys, routes: app.routes };
}
