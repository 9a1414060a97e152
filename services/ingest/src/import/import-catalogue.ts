import { type Editable, importEdits, type Ledger, PRODUCTS, SHOPPERS } from '@bestboard/ledger';
import { InputError, readProduct, readShopper } from '@bestboard/ranking';
import { type ImportOptions, ImportRun, type ImportSummary } from './import-run.ts';

interface Kind<Update> {
  name: 'products' | 'shoppers';
  idField: string;
  editable: Editable<Update>;
  read(fields: unknown): Update;
}

function importerOf<Update>({ name, idField, editable, read }: Kind<Update>) {
  return (ledger: Ledger, paths: readonly string[], options: ImportOptions = {}): Promise<ImportSummary> =>
    ImportRun.of(ledger, paths, options, async (run) => {
      await run.stage(name, [idField], ({ fields, faults = {} }, origin) => {
        const [fault] = Object.values(faults);
        if (fault) throw new InputError(fault);
        const payload = read(fields);
        return [{ origin, section: name, key: editable.idOf(payload), payload }];
      });

      const { importId } = run.summary;
      for await (const groups of run.groups<Update>(name, 'byGroup')) {
        // As in a PUT, a later row updates only the fields it has.
        const updates = groups.map((rows): Update => Object.assign({}, ...rows.map((row) => row.payload)));
        const outcomes = importId === null ? [] : await importEdits(ledger, editable, importId, updates);
        for (const [index, rows] of groups.entries()) {
          for (const { origin } of rows) run.tally(origin, outcomes[index] ?? 'accepted');
        }
      }
      return {};
    });
}

export const importProducts = importerOf({
  name: 'products',
  idField: 'productId',
  editable: PRODUCTS,
  read: readProduct,
});
export const importShoppers = importerOf({
  name: 'shoppers',
  idField: 'userId',
  editable: SHOPPERS,
  read: readShopper,
});
