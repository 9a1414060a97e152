import { once } from 'node:events';
import { Command, Option } from 'commander';
import { collectDefaultMetrics } from 'prom-client';
import { startPlatform } from '../server/platform.ts';
import { ROLES, type Role } from '../server/roles.ts';
import { withShop } from '../shop/with-shop.ts';
import { SETTINGS_HELP } from './help.ts';

export const serveCommand = new Command('serve')
  .description('run the platform, with no sample data')
  .addOption(
    new Option('--role <roles...>', 'run only these roles; any number of processes may run each').choices(
      ROLES,
    ),
  )
  .addHelpText('after', SETTINGS_HELP)
  .action(({ role: roles = [...ROLES] }: { role?: Role[] }) =>
    withShop({ defaultLogLevel: 'info' }, async (shop, stop) => {
      collectDefaultMetrics({ register: shop.context.metrics });
      const { url } = await startPlatform(shop, roles);
      console.log(`bestboard is running at ${url} (${roles.join(', ')}). "bestboard keys" prints its keys.`);
      if (!stop.aborted) await once(stop, 'abort');
    }),
  );
