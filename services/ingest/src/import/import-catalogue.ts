import type { FileRecord } from '@bestboard/files';
import {
  type Editable,
  importEdits,
  type Ledger,
  PRODUCTS,
  priceRates,
  type ReturnedRow,
  type RowOrigin,
  SHOPPERS,
  type StagedRow,
} from '@bestboard/ledger';
import { InputError, readShopper, type ShopperUpdate } from '@bestboard/ranking';
import { type ImportOptions, ImportRun, type ImportSummary } from './import-run.ts';
import { ProductRows } from './product-rows.ts';

/** Stages each row under the id that it is about, and merges the rows of one id. */
interface Rows<Payload, Update> {
  stage(record: FileRecord, origin: RowOrigin): StagedRow<Payload>;
  merge(rows: ReturnedRow<Payload>[]): Update;
}

interface Kind<Payload, Update> {
  name: 'products' | 'shoppers';
  idField: string;
  editable: Editable<Update>;
  rowsOf(run: ImportRun, ledger: Ledger): Promise<Rows<Payload, Update>>;
}

function importerOf<Payload, Update>({ name, idField, editable, rowsOf }: Kind<Payload, Update>) {
  return (ledger: Ledger, paths: readonly string[], options: ImportOptions = {}): Promise<ImportSummary> =>
    ImportRun.of(ledger, paths, options, async (run) => {
      const rows = await rowsOf(run, ledger);
      await run.stage(name, [idField], (record, origin) => {
        const [fault] = Object.values(record.faults ?? {});
        if (fault) throw new InputError(fault);
        return [rows.stage(record, origin)];
      });
      await run.start(name);

      const { importId } = run.summary;
      for await (const groups of run.groups<Payload>(name, 'byGroup')) {
        const updates = groups.map((group) => rows.merge(group));
        const outcomes = importId === null ? [] : await importEdits(ledger, editable, importId, updates);
        for (const [index, group] of groups.entries()) {
          for (const { origin } of group) run.tally(origin, outcomes[index] ?? 'accepted');
        }
      }
      return {};
    });
}

const SHOPPER_ROWS: Rows<ShopperUpdate, ShopperUpdate> = {
  stage({ fields }, origin) {
    const payload = readShopper(fields);
    return { origin, section: 'shoppers', key: payload.userId, payload };
  },
  // As in a PUT, a later row updates only the fields it has.
  merge: (rows) => Object.assign({}, ...rows.map((row) => row.payload)),
};

export const importProducts = importerOf({
  name: 'products',
  idField: 'productId',
  editable: PRODUCTS,
  rowsOf: async (run, ledger) => new ProductRows(run, await priceRates(ledger)),
});
export const importShoppers = importerOf({
  name: 'shoppers',
  idField: 'userId',
  editable: SHOPPERS,
  rowsOf: async () => SHOPPER_ROWS,
});
