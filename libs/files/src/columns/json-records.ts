import { InputError, isObject, orInputError } from '@bestboard/ranking';
import { peek } from '../formats/peek.ts';
import type { Batches, JsonRow } from '../formats/rows.ts';
import { MAX_JSON_DEPTH, SAMPLE_RECORDS } from '../limits.ts';
import { checkColumns } from './advice.ts';
import { flatten } from './flatten.ts';
import type { Layout } from './layout.ts';
import type { RawRecord } from './raw-record.ts';

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_JSON_DEPTH) throw new InputError(`the record nests over ${MAX_JSON_DEPTH} deep`);
  for (const member of Object.values(value)) checkDepth(member, depth + 1);
}

function addToSample(record: unknown, layout: Layout): void {
  if (!isObject(record)) return;
  checkDepth(record, 1);
  const { names, cells } = flatten(record);
  layout.addToSample(names, cells);
  const items = cells[layout.matcher.match(names).get('items')?.indexes[0] ?? -1];
  if (Array.isArray(items)) for (const item of items.slice(0, SAMPLE_RECORDS)) addToSample(item, layout);
}

/** JSON has no header, so its columns are all known, and checked, only once all records are read. */
export async function* jsonRecords(
  batches: Batches<JsonRow>,
  layout: Layout,
  required: readonly string[],
): Batches<RawRecord> {
  const { head, all } = await peek(batches, (read) => read.flat().length >= SAMPLE_RECORDS);
  const firstRows = head.flat().slice(0, SAMPLE_RECORDS);
  // A bad record is reported in its turn.
  for (const row of firstRows) if ('value' in row) orInputError(() => addToSample(row.value, layout));

  let hasRecords = false;
  let isFirstBatch = true;
  for await (const rows of all) {
    if (isFirstBatch) layout.recognise();
    isFirstBatch = false;
    yield rows.map((row) => {
      if ('problem' in row) return row;
      const { line, entry } = row;
      const values = orInputError(() => {
        checkDepth(row.value, 1);
        return layout.pickFromRecord(row.value);
      });
      if (values instanceof InputError) return { line, entry, problem: values.message };
      hasRecords = true;
      return { line, entry, values };
    });
  }
  if (hasRecords) checkColumns(layout, required);
  else if (firstRows.length > 0) throw new InputError('none of its lines is a JSON object that can be read');
}
