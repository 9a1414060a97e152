import { readFileSync, statSync } from 'node:fs';
import {
  type ExclusionReply,
  exclusionRequestSchema,
  MAX_EXCLUSION_BYTES,
  successJson,
} from '@bestboard/api';
import { createExclusionService, type Patience } from '@bestboard/bff';
import { EVENT_TYPES, InputError, quote, validate } from '@bestboard/ranking';
import { Command } from 'commander';
import { demoOption, withShop } from '../shop/with-shop.ts';
import { formatExclusion, formatExclusions, formatPreview } from '../terminal/exclusions.ts';
import { createProgressBar } from '../terminal/progress-bar.ts';

interface CommonFlags {
  json?: boolean;
  demo?: boolean;
}

interface ExcludeFlags extends CommonFlags {
  shopper?: string[];
  shoppersFile?: string;
  product?: string[];
  type?: string[];
  dryRun?: boolean;
}

const print = ({ json }: CommonFlags, data: unknown, text: string) =>
  console.log(json ? successJson(JSON.stringify(data)) : text);

function readIdList(path: string): string[] {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new InputError(`${path} is a folder`);
  if (stats.size > MAX_EXCLUSION_BYTES)
    throw new InputError(`${path} is larger than ${MAX_EXCLUSION_BYTES} bytes`);
  const lines = new TextDecoder().decode(readFileSync(path)).split(/[\r\n]+/);
  const ids = lines.map((line) => line.trim()).filter(Boolean);
  if (ids.some((id) => id.includes('\0'))) throw new InputError(`${path} is not UTF-8 text; save it as that`);
  // One id may have such a mark. If most do, it is a table, whose lines would match nobody.
  const cells = ids.filter((id) => /^".*"$|[,;\t]/.test(id));
  if (cells.length > ids.length / 2)
    throw new InputError(
      `${path} has quotes or several columns, as in ${quote(cells[0])}; give it one bare id a line`,
    );
  return ids;
}

/** Runs a recount to its end under a progress bar. If it is interrupted, a ranker finishes it. */
async function withProgress(signal: AbortSignal, run: (patience: Patience) => Promise<ExclusionReply>) {
  const bar = createProgressBar();
  bar.start(1, 0, { stage: 'counting again' });
  const exclusion = await run({ signal, onProgress: (share) => bar.update(share) }).finally(() => bar.stop());
  if (signal.aborted)
    console.error(`Exclusion ${exclusion.id} is ${exclusion.state}; "bestboard serve" will finish that.`);
  signal.throwIfAborted();
  return exclusion;
}

function exclude({ shopper, shoppersFile, product, type, dryRun, json, demo, ...parts }: ExcludeFlags) {
  const shoppers = shoppersFile === undefined ? shopper : [...(shopper ?? []), ...readIdList(shoppersFile)];
  const request = validate(exclusionRequestSchema, { shoppers, productIds: product, types: type, ...parts });
  return withShop({ demo }, async ({ ledger }, signal) => {
    const exclusions = createExclusionService(ledger);
    if (dryRun) {
      const preview = await exclusions.preview(request, signal);
      return print({ json }, preview, formatPreview(preview));
    }
    const exclusion = await withProgress(signal, (patience) => exclusions.create(request, patience));
    print({ json }, exclusion, formatExclusion(exclusion, demo));
  });
}

/** Commander gives the parent's flags to the parent, wherever they are written, and --dry-run would go unheard. */
function commonFlagsOf(command: Command): CommonFlags {
  const { json, demo, ...others } = command.optsWithGlobals();
  const odd = command.parent?.options.find((option) => option.attributeName() in others);
  if (odd) throw new InputError(`exclude ${command.name()} takes no ${odd.long}`);
  return { json, demo };
}

const listCommand = new Command('list')
  .description('list the exclusions, with their progress and what each took')
  .action((_, command: Command) => {
    const flags = commonFlagsOf(command);
    return withShop({ demo: flags.demo, orDemo: true }, async ({ ledger }) => {
      const listed = await createExclusionService(ledger).list();
      print(flags, listed, formatExclusions(listed.list, ledger.calendar));
    });
  });

const undoCommand = new Command('undo')
  .description('lift an exclusion, and give back all that it took')
  .argument('<id>', 'as "exclude list" shows it')
  .action((id: string, _, command: Command) => {
    const flags = commonFlagsOf(command);
    return withShop({ demo: flags.demo }, async ({ ledger }, signal) => {
      const exclusion = await withProgress(signal, (patience) =>
        createExclusionService(ledger).lift(id, patience),
      );
      print(flags, exclusion, formatExclusion(exclusion, flags.demo));
    });
  });

export const excludeCommand = new Command('exclude')
  .description(
    'take events out of every board and experiment, past and future; each must match every flag given',
  )
  .option('--shopper <ids...>', 'user or session ids')
  .option('--shoppers-file <path>', 'the same, from a UTF-8 file with one id a line')
  .option('--anonymous', 'events with neither a user nor a session')
  .option('--product <ids...>', 'events of these products')
  .option('--type <types...>', EVENT_TYPES.join(', '))
  .option('--from <time>', 'such as 2026-04-10 or 2026-04-10T15:00')
  .option('--to <time>', 'included; a date alone means the end of that day')
  .option('--note <text>', 'why, for whoever reads the list')
  .option('--dry-run', 'tell what it would take, and change nothing')
  .option('--json', "print the admin API's reply")
  .addOption(demoOption())
  .addCommand(listCommand)
  .addCommand(undoCommand)
  .action(exclude);
