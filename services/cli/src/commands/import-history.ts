import { listImports, undoImport } from '@bestboard/ledger';
import { Command, InvalidArgumentError } from 'commander';
import { withShop } from '../shop/with-shop.ts';
import { formatCount, formatShopTime } from '../terminal/format.ts';
import { formatTable } from '../terminal/table.ts';

const IMPORTS_LISTED = 1000;
const COUNTS = ['accepted', 'duplicates', 'rejected'] as const;

function readImportId(text: string): number {
  if (!/^\d{1,9}$/.test(text))
    throw new InvalidArgumentError('It must be a number from "bestboard import list".');
  return Number(text);
}

export const importListCommand = new Command('list')
  .description('list the imports, the newest first')
  .option('--json', 'print them as JSON')
  .action(({ json }: { json?: boolean }) =>
    withShop({}, async ({ ledger }) => {
      const imports = await listImports(ledger, IMPORTS_LISTED);
      const rows = imports.map(
        ({ importId, startedAtMs, kind, state, counts, files: [first, ...others] }) => [
          String(importId),
          formatShopTime(startedAtMs, ledger.calendar),
          kind,
          state,
          ...COUNTS.map((name) => (counts ? formatCount(counts[name]) : '')),
          `${first}${others.length > 0 ? ` and ${others.length} more` : ''}`,
        ],
      );
      const head = ['id', 'started', 'kind', 'state', ...COUNTS, 'files'];
      if (json) console.log(JSON.stringify(imports));
      else
        console.log(
          rows.length > 0 ? formatTable(head, rows, ['id', ...COUNTS]) : 'Nothing has been imported yet.',
        );
    }),
  );

export const importUndoCommand = new Command('undo')
  .description('take back all that one import added or changed')
  .argument('<id>', 'as "import list" shows it', readImportId)
  .action((importId: number) =>
    withShop({}, async ({ ledger }, signal) => {
      await undoImport(ledger, importId, signal);
      console.log(`Import ${importId} is undone.`);
    }),
  );
