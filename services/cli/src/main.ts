import { describeError } from '@bestboard/runtime';
import { Command } from 'commander';
import { demoCommand } from './commands/demo.ts';
import { excludeCommand } from './commands/exclude.ts';
import { experimentCommand } from './commands/experiment.ts';
import { flagsCommand } from './commands/flags.ts';
import { pointToHelp, SETTINGS_HELP } from './commands/help.ts';
import { importCommand } from './commands/import.ts';
import { keysCommand } from './commands/keys.ts';
import { serveCommand } from './commands/serve.ts';
import { topCommand } from './commands/top.ts';
import { rebuildCommand, verifyCommand } from './commands/verify.ts';
import { InterruptedError } from './shop/with-shop.ts';
import { VERSION } from './version.ts';

const program = new Command('bestboard')
  .description('Real-time product rankings for an online shop')
  .version(VERSION)
  .addCommand(serveCommand)
  .addCommand(demoCommand)
  .addCommand(importCommand)
  .addCommand(topCommand)
  .addCommand(excludeCommand)
  .addCommand(flagsCommand)
  .addCommand(experimentCommand)
  .addCommand(verifyCommand)
  .addCommand(rebuildCommand)
  .addCommand(keysCommand)
  .addHelpText('after', SETTINGS_HELP);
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
