import { describeError } from '@bestboard/runtime';
import { Command } from 'commander';
import { pointToHelp, SETTINGS_HELP } from './commands/help.ts';
import { InterruptedError } from './shop/with-shop.ts';
import { VERSION } from './version.ts';

/** Loading every command's libraries takes longer than a small import does, so only the one that is named is loaded. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import('./commands/serve.ts')).serveCommand,
  demo: async () => (await import('./commands/demo.ts')).demoCommand,
  import: async () => (await import('./commands/import.ts')).importCommand,
  top: async () => (await import('./commands/top.ts')).topCommand,
  suspects: async () => (await import('./commands/fraud.ts')).suspectsCommand,
  shoppers: async () => (await import('./commands/fraud.ts')).shoppersCommand,
  exclude: async () => (await import('./commands/exclude.ts')).excludeCommand,
  flags: async () => (await import('./commands/flags.ts')).flagsCommand,
  experiment: async () => (await import('./commands/experiment.ts')).experimentCommand,
  verify: async () => (await import('./commands/verify.ts')).verifyCommand,
  rebuild: async () => (await import('./commands/verify.ts')).rebuildCommand,
  keys: async () => (await import('./commands/keys.ts')).keysCommand,
  audit: async () => (await import('./commands/audit.ts')).auditCommand,
};

const program = new Command('bestboard')
  .description('Real-time product rankings for an online shop')
  .version(VERSION)
  .addHelpText('after', SETTINGS_HELP);
const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS)) program.addCommand(await load());
pointToHelp(program);

// As in `bestboard top | head`: the reader has seen enough, and the private servers must still be stopped.
process.stdout.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  const isBug = error instanceof TypeError;
  console.error(`bestboard: ${isBug ? error.stack : describeError(error)}`);
  process.exitCode = error instanceof InterruptedError ? 130 : 1;
}
