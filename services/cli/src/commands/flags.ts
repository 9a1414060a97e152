import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '@bestboard/api';
import {
  createFlags,
  type FlagAdminOptions,
  openFlags,
  type Share,
  setSplit,
  switchOff,
} from '@bestboard/flags';
import { algorithmSchema, InputError, quote, validate } from '@bestboard/ranking';
import { createLogger } from '@bestboard/runtime';
import { Command } from 'commander';
import { Registry } from 'prom-client';
import { loadConfig } from '../shop/config-file.ts';
import { readSettings } from '../shop/settings.ts';
import { flagsOptionsOf, folderOf } from '../shop/shop.ts';
import { demoOption } from '../shop/with-shop.ts';
import { formatFlags } from '../terminal/flags.ts';
import { auditFlags } from './audit-flags.ts';
import { rankingArgument } from './ranking-argument.ts';

/** These commands need no database, so the kill switch works while PostgreSQL does not. */
function optionsOf(command: Command) {
  const settings = readSettings(process.env);
  const has = (path: string) => existsSync(join(settings.BESTBOARD_DATA_DIR, path));
  let { demo } = command.optsWithGlobals<{ demo?: boolean }>();
  if (!demo && !settings.UNLEASH_URL && has('demo') && !has('flags.json')) {
    console.error("There are no flags of your own here yet, so these are the demo's.");
    demo = true;
  }
  const config = loadConfig(settings.BESTBOARD_CONFIG);
  return { ...flagsOptionsOf(readSettings(process.env, demo), config, folderOf(settings, demo)), demo };
}

function adminOptionsOf(command: Command) {
  const { unleash, ...options } = optionsOf(command);
  const { UNLEASH_ADMIN_TOKEN, UNLEASH_PROJECT, UNLEASH_ENVIRONMENT } = process.env;
  const admin = {
    adminToken: UNLEASH_ADMIN_TOKEN,
    project: UNLEASH_PROJECT || undefined,
    environment: UNLEASH_ENVIRONMENT || undefined,
  };
  return { ...options, unleash: unleash && { ...unleash, ...admin } };
}

const placeOf = ({ unleash, flagsFile }: FlagAdminOptions) => unleash?.url ?? flagsFile;

function readShares(shares: string[], payloads: string[]): Share[] {
  const algorithms = new Map(
    payloads.map((text) => {
      const [, name, json = ''] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (!name || !shares.some((share) => share.startsWith(`${name}=`))) {
        throw new InputError(
          `--payload must be NAME=JSON for one of the split's variants, not ${quote(text)}`,
        );
      }
      return [name, validate(algorithmSchema, parseJson(json, `the payload of ${quote(name)}`))];
    }),
  );
  return shares.map((text) => {
    const [, name, percent] = /^([^=]+)=(\d+(?:\.\d+)?)%?$/.exec(text) ?? [];
    if (!name) throw new InputError(`a share must look like count=50, not ${quote(text)}`);
    return { name, percent: Number(percent), algorithm: algorithms.get(name) };
  });
}

export const flagsCommand = new Command('flags')
  .description('show what each ranking serves, or change it in Unleash or the flags file')
  .option('--json', 'print it as JSON')
  .addOption(demoOption())
  .action(async ({ json }: { json?: boolean }, command: Command) => {
    const context = { clock: Date.now, log: createLogger('silent'), metrics: new Registry() };
    const flags = await openFlags({ ...optionsOf(command), context });
    const status = flags.status();
    const rankings = flags.rankings.map(flags.describe);
    await flags.close();
    console.log(json ? JSON.stringify({ ...status, rankings }) : formatFlags(status, rankings));
    if (!status.reachable) process.exitCode = 1;
  });

flagsCommand
  .command('create')
  .description('make the missing flags, switched off')
  .action(async (_, command: Command) => {
    const options = adminOptionsOf(command);
    const created = await createFlags(options);
    console.log(
      created.length > 0
        ? `Created ${created.join(', ')} in ${placeOf(options)}`
        : `Every flag exists in ${placeOf(options)}`,
    );
    if (created.length > 0)
      await auditFlags({ action: 'flags.create', details: { flags: created } }, options.demo);
  });

flagsCommand
  .command('split')
  .description("deal a ranking's shoppers to variants, and switch its flag on")
  .addArgument(rankingArgument())
  .argument('<shares...>', 'percentages that total 100: count=50 log=50')
  .option(
    '--payload <name=json>',
    'weights for a variant of your own: \'mine={"weights": {"carts": 1}}\'; repeatable',
    (text, earlier: string[] = []) => [...earlier, text],
  )
  .action(
    async (ranking: string, given: string[], { payload = [] }: { payload?: string[] }, command: Command) => {
      const options = adminOptionsOf(command);
      const shares = readShares(given, payload);
      await setSplit(options, ranking, shares);
      console.log(`${ranking} is set to ${given.join(' ')} in ${placeOf(options)}`);
      await auditFlags({ action: 'flags.split', details: { ranking, shares } }, options.demo);
    },
  );

flagsCommand
  .command('off')
  .description("switch a ranking's flag off, so that everyone gets its default algorithm")
  .addArgument(rankingArgument())
  .action(async (ranking: string, _, command: Command) => {
    const options = adminOptionsOf(command);
    await switchOff(options, ranking);
    console.log(`${ranking} is switched off in ${placeOf(options)}`);
    await auditFlags({ action: 'flags.off', details: { ranking } }, options.demo);
  });
