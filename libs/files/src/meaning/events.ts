import { EVENT_TYPES, quote, type TypeMeaning, unknownChoice } from '@bestboard/ranking';
import { flagText } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { BadRow } from '../formats/rows.ts';
import { type TypeOptions, typeLookup } from './event-types.ts';
import { addFault, type FileRecord, type Interpreter, itemsOf, joinSubCategory } from './file-record.ts';
import { completeRows, continues, everyOrderHasStatus } from './order-rows.ts';
import { OrderReader } from './orders.ts';
import type { Questions } from './questions.ts';
import { foldWord, type GivenWords } from './words.ts';

export interface EventOptions extends TypeOptions {
  statusNames?: GivenWords | undefined;
}

/** A view or a cart with `items` is one of each item. */
function perItem(record: FileRecord): FileRecord[] {
  if (itemsOf(record)[0] === record || 'productId' in record.fields) return [record];
  const { items: _, ...fields } = record.fields;
  return itemsOf(record).map((item) => ({
    ...record,
    fields: { ...item.fields, ...fields },
    faults: (record.faults || item.faults) && { ...record.faults, ...item.faults },
  }));
}

/** Gives each record its type, and gathers the rows of each order so that it is read as a whole. */
export function eventInterpreter(layout: Layout, questions: Questions, options: EventOptions): Interpreter {
  const typeNamed = typeLookup(options);
  const defaultType = typeNamed(options.type ?? '');
  if (options.type !== undefined && !defaultType) throw unknownChoice('--type', options.type, EVENT_TYPES);
  const orders = new OrderReader(layout, questions, options.statusNames);
  const noted = new Set<unknown>();
  let sharesStatus: boolean | undefined;
  let rows: FileRecord[] = [];
  let done: (FileRecord | BadRow)[] = [];

  const nameType = (record: FileRecord) => {
    const { type } = record.fields;
    if (type === undefined) return;
    record.fields.type = typeNamed(type) ?? layout.known?.otherTypes;
    if (record.fields.type) {
      if (record.fields.type !== 'ignore' && !noted.has(type)) {
        noted.add(type);
        layout.meanings.set(`type ${foldWord(type)}`, String(record.fields.type));
      }
      return;
    }
    const flag = flagText(
      '--type-name',
      `${typeof type === 'object' ? 'NAME' : String(type).slice(0, 100)}=TYPE`,
    );
    addFault(
      record,
      'type',
      `unknown type ${quote(type)}. Pass ${flag}, where TYPE is ${EVENT_TYPES.join(', ')} or ignore`,
    );
  };

  const endOrder = () => {
    const [first] = rows;
    if (!first) return;
    if (rows.length > 1) {
      sharesStatus ??= layout.known?.statusIsOfOrder || everyOrderHasStatus(layout);
      completeRows(rows, sharesStatus);
    }
    const fallback = first.faults?.type ? undefined : (defaultType ?? layout.known?.type);
    const type = (first.fields.type as TypeMeaning | undefined) ?? fallback;
    for (const row of rows) {
      if (type) row.fields.type = type;
      if (type === 'ignore') row.isIgnored = true;
      for (const item of itemsOf(row)) joinSubCategory(item, 'category');
    }
    if (type === 'order') orders.readSale(rows);
    if (type === 'cancel') orders.readCancel(rows);
    for (const row of rows) {
      if (!type || type === 'order' || type === 'cancel' || type === 'ignore') done.push(row);
      else for (const each of perItem(row)) done.push(each);
    }
    rows = [];
  };
  const takeDone = () => {
    const taken = done;
    done = [];
    return taken;
  };

  return {
    take(records) {
      for (const record of records) {
        if ('problem' in record) {
          // The rows that follow may be the lines of the one that could not be read.
          endOrder();
          done.push(record);
          continue;
        }
        nameType(record);
        if (rows[0] && !continues(rows[0], record, rows.length)) endOrder();
        rows.push(record);
      }
      return takeDone();
    },
    end() {
      endOrder();
      orders.end();
      return takeDone();
    },
  };
}
