import { KEY_ROLES, type KeyRole } from '@bestboard/api';
import { BUILT_IN_KEYS, createKey, readKeys, revokeKey } from '@bestboard/ledger';
import { Argument, Command, Option } from 'commander';
import { type Keys, loadKeys } from '../shop/keys.ts';
import { readSettings } from '../shop/settings.ts';
import { folderOf, type Shop } from '../shop/shop.ts';
import { demoOption, meansDemo, withShop } from '../shop/with-shop.ts';
import { formatShopTime } from '../terminal/format.ts';
import { formatTable } from '../terminal/table.ts';

const ROLES_HELP = `
Roles:
  read          the public routes, without the limits of a reader with no key
  ingest        that, and sending events, products and shoppers
  metrics       /metrics and the status
  merchandiser  the console, admin reads, pins and hiding; nothing that lists shoppers
  admin         everything`;

const isForDemo = async (command: Command) =>
  command.optsWithGlobals<{ demo?: boolean }>().demo ?? meansDemo();

const withShopOf = async (command: Command, run: (shop: Shop) => Promise<void>) =>
  withShop({ demo: await isForDemo(command) }, run);

async function listKeys({ ledger }: Shop, json: boolean | undefined): Promise<void> {
  const { named, revokedBuiltIn } = await readKeys(ledger.db);
  const builtIn = Object.entries(BUILT_IN_KEYS).filter(([, name]) => !revokedBuiltIn.includes(name));
  const list = [
    ...builtIn.map(([role, name]) => ({ name, role, createdAt: null })),
    ...named.map(({ name, role, createdAtMs }) => ({
      name,
      role,
      createdAt: new Date(createdAtMs).toISOString(),
    })),
  ];
  const rows = list.map(({ name, role, createdAt }) => [
    name,
    role,
    createdAt ? formatShopTime(Date.parse(createdAt), ledger.calendar) : '',
  ]);
  console.log(json ? JSON.stringify(list) : formatTable(['name', 'role', 'created'], rows));
}

export const keysCommand = new Command('keys')
  .description('print the built-in ingest and admin keys, or make, list and revoke named ones')
  .addArgument(new Argument('[which]', 'print this key alone').choices(['ingest', 'admin']))
  .addOption(demoOption())
  .addHelpText('afterAll', ROLES_HELP)
  .action(async (which: keyof Keys | undefined, _, command: Command) => {
    const settings = readSettings(process.env);
    const keys = loadKeys(settings, folderOf(settings, await isForDemo(command)));
    console.log(
      which ? keys[which] : `BESTBOARD_INGEST_KEY=${keys.ingest}\nBESTBOARD_ADMIN_KEY=${keys.admin}`,
    );
  });

keysCommand
  .command('create')
  .description('make a key and print it, this once')
  .argument('<name>', 'whose it is, as the audit trail will say')
  .addOption(new Option('--role <role>', 'what it may do').choices(KEY_ROLES).makeOptionMandatory())
  .action((name: string, { role }: { role: KeyRole }, command: Command) =>
    withShopOf(command, async ({ ledger }) => console.log(await createKey(ledger, name, role))),
  );

keysCommand
  .command('list')
  .description('list the keys that stand, by name and role')
  .option('--json', 'print them as JSON')
  .action(({ json }: { json?: boolean }, command: Command) =>
    withShopOf(command, (shop) => listKeys(shop, json)),
  );

keysCommand
  .command('revoke')
  .description('stop a key for good')
  .argument('<name>', 'as "keys list" shows it')
  .action((name: string, _, command: Command) =>
    withShopOf(command, async ({ ledger }) => {
      await revokeKey(ledger, name);
      console.log(`${name} is revoked. Every server refuses it within 5 seconds.`);
    }),
  );
