import { DATE_ORDERS, DECIMAL_MARKS, type FileKind } from '@bestboard/files';
import { type ImportOptions, importEvents, importProducts, importShoppers } from '@bestboard/ingest/import';
import { InputError } from '@bestboard/ranking';
import { Command, InvalidArgumentError, Option } from 'commander';
import { withShop } from '../shop/with-shop.ts';
import { ImportProgress } from '../terminal/import-progress.ts';
import { formatSummary } from '../terminal/import-summary.ts';
import { printable } from '../terminal/table.ts';
import { importListCommand, importUndoCommand } from './import-history.ts';

const IMPORTERS = { events: importEvents, products: importProducts, shoppers: importShoppers };

type Pair = [string, string];

interface ImportFlags extends ImportOptions {
  typeName?: Pair[];
  statusName?: Pair[];
  ignoreColumn?: string[];
  strict?: boolean;
  json?: boolean;
}

/** A repeatable option whose values are `LEFT=RIGHT`. `split` finds the `=`, since the user's own side may hold one too. */
function pairsOption(
  flags: string,
  description: string,
  example: string,
  split: 'indexOf' | 'lastIndexOf',
): Option {
  return new Option(flags, `${description}; repeatable`).argParser((text, earlier: Pair[] = []): Pair[] => {
    const at = text[split]('=');
    if (at < 1) throw new InvalidArgumentError(`Write it as in ${example}.`);
    return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
  });
}

function notEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It cannot be empty.');
  return text;
}

function runImport(
  kind: FileKind,
  paths: string[],
  { strict, json, typeName, statusName, ignoreColumn, ...options }: ImportFlags,
): Promise<void> {
  return withShop({}, async ({ ledger }, signal) => {
    const progress = new ImportProgress();
    const startedMs = performance.now();
    const summary = await IMPORTERS[kind](ledger, paths, {
      ...options,
      typeNames: typeName,
      statusNames: statusName,
      ignoredColumns: ignoreColumn,
      signal,
      onProgress: (stage, done, total) => progress.show(stage, done, total),
      onProblem: (problem) => progress.report(problem),
    })
      .catch((error) => {
        if (!(error instanceof InputError)) throw error;
        // File and column names are the user's text too.
        throw new InputError(error.message.split('\n').map(printable).join('\n'));
      })
      .finally(() => progress.end());

    const elapsedMs = performance.now() - startedMs;
    console.log(json ? JSON.stringify(summary) : formatSummary(summary, ledger.calendar, elapsedMs));
    if (strict && summary.rejected > 0) process.exitCode = 1;
  });
}

function kindCommand(kind: FileKind, description: string, ...ownOptions: Option[]): Command {
  const command = new Command(kind)
    .description(description)
    .argument('<files...>', 'CSV, TSV, JSON, NDJSON, XML or .xlsx, gzipped or not')
    .addOption(
      pairsOption(
        '--map <field=column>',
        'read a field from this column, or with none after "=" not at all',
        'productId=StockCode',
        'indexOf',
      ),
    )
    .option(
      '--ignore-column <column>',
      'leave a column unread; repeatable',
      (column, earlier: string[] = []) => [...earlier, column],
    )
    .option(
      '--columns <names>',
      'for files with no header row: their columns, such as userId,productId,,type',
      (names) => names.split(','),
    );
  for (const option of ownOptions) command.addOption(option);
  return command
    .option('--encoding <name>', 'of files that are not UTF-8, such as cp949, windows-1252 or utf-16')
    .option('--sheet <name>', "a workbook's sheet, if not the first")
    .addOption(new Option('--decimal-mark <mark>', 'settles numbers such as 1,234').choices(DECIMAL_MARKS))
    .option('--dry-run', 'read and check the files, and change nothing')
    .option('--strict', 'exit 1 if a row is rejected; the others are still imported')
    .option('--json', 'print the summary as JSON')
    .action((paths: string[], flags: ImportFlags) => runImport(kind, paths, flags));
}

const categorySeparator = () =>
  new Option('--category-separator <text>', 'between the steps of a category (default ">" or "/")').argParser(
    notEmpty,
  );

const statusName = (meanings: string, example: string) =>
  pairsOption('--status-name <name=meaning>', `what a status means: ${meanings}`, example, 'lastIndexOf');

export const importCommand = new Command('import')
  .description('load events, products or shoppers from files, or undo an import')
  .addCommand(
    kindCommand(
      'events',
      'import views, carts, likes, orders and returns; nothing counts twice',
      new Option('--type <type>', 'for files with no type column: view, cart, like, unlike, order or cancel'),
      pairsOption(
        '--type-name <name=type>',
        'what a name in the type column means: a type, or ignore',
        'clicked=view',
        'lastIndexOf',
      ),
      statusName('sold, failed or cancelled', 'lost=cancelled'),
      categorySeparator(),
      new Option('--date-order <order>', 'settles dates such as 03/04/2026').choices(DATE_ORDERS),
    ),
  )
  .addCommand(
    kindCommand(
      'products',
      'add or update products of the catalogue',
      statusName('listed, hidden, inStock or soldOut', 'retired=hidden'),
      categorySeparator(),
    ),
  )
  .addCommand(kindCommand('shoppers', "add or update shoppers' gender and year of birth"))
  .addCommand(importListCommand)
  .addCommand(importUndoCommand);
