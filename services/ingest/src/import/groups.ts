import type { ReturnedRow } from '@bestboard/ledger';
import { InputError, MAX_ITEMS_PER_EVENT } from '@bestboard/ranking';

/** Larger batches are no faster, as they outlive the cheap collections of garbage. */
const ROWS_PER_BATCH = 5000;

/** Gathers sorted rows into their groups, and whole groups into batches. */
export async function* inGroups<Payload>(
  fetches: AsyncIterable<ReturnedRow<Payload>[]>,
  onExcess: (row: ReturnedRow<Payload>, reason: InputError) => void,
): AsyncGenerator<ReturnedRow<Payload>[][]> {
  const excess = new InputError(
    `over ${MAX_ITEMS_PER_EVENT} rows name this same event, order line, product or shopper`,
  );
  let groups: ReturnedRow<Payload>[][] = [];
  let rowCount = 0;
  for await (const rows of fetches) {
    for (const row of rows) {
      const open = groups.at(-1);
      if (open?.[0]?.group !== row.group) {
        if (rowCount >= ROWS_PER_BATCH) {
          yield groups;
          groups = [];
          rowCount = 0;
        }
        groups.push([row]);
      } else if (open.length < MAX_ITEMS_PER_EVENT) open.push(row);
      else onExcess(row, excess);
      rowCount += 1;
    }
  }
  if (groups.length > 0) yield groups;
}
