import { type FileRecord, type Interpreter, joinSubCategory } from './file-record.ts';
import { PRODUCT_STATUSES, productStatusLookup, usualProductStatus } from './product-statuses.ts';
import type { Questions } from './questions.ts';
import type { Topic } from './suspects.ts';
import type { GivenWords } from './words.ts';

const NOT_OF_PRODUCT =
  /date|time|at$|publisher|tax|code|id$|no$|unit(?!s)|min|max|photo|image|location|policy|manage|track|review|condition/;

export const PRODUCT_TOPICS: Topic[] = [
  {
    what: 'the stock',
    fields: { inStock: '' },
    needlessWith: ['inStock', 'soldOut'],
    needlessInExportWith: ['productId'],
    looksLike: (name) =>
      /stock|availab|inventory|quantit|qty|bestand|재고|수량/.test(name) && !NOT_OF_PRODUCT.test(name),
    matters: (cell) => usualProductStatus(cell, true) === 'soldOut',
  },
  {
    what: 'a status',
    fields: { status: '', visible: '' },
    offersOne: true,
    needlessInExportWith: ['productId', 'parentId'],
    looksLike: (name) =>
      /status|visib|publish|^(?:is)?(?:live|listed|enabled|online)$|상태/.test(name) &&
      !NOT_OF_PRODUCT.test(name),
    matters: (cell) => !['listed', 'inStock'].includes(usualProductStatus(cell, false) ?? ''),
  },
];

/**
 * Leaves each record with the fields of a product of the API, and with `parentId` if it is a variant,
 * or `isTranslation` if it only repeats a product.
 */
export function productInterpreter(questions: Questions, statusNames: GivenWords | undefined): Interpreter {
  const statusNamed = productStatusLookup(statusNames);
  let parent: { id: unknown; name: unknown } | undefined;

  const readStatuses = (record: FileRecord) => {
    const { fields } = record;
    if (fields.hideMark !== undefined) fields.hidden ||= fields.hideMark;
    for (const field of ['status', 'visible', 'inStock']) {
      if (fields[field] === undefined) continue;
      const status = statusNamed(fields[field], field === 'inStock');
      if (!status) questions.aboutStatus(record, field, fields[field], PRODUCT_STATUSES);
      // Any one column can hide a product or sell it out.
      if (status === 'hidden' || field !== 'inStock') fields.hidden ||= status === 'hidden';
      if (status === 'soldOut' || status === 'inStock') fields.soldOut ||= status === 'soldOut';
    }
  };

  /** An order names a variant that has no SKU by its product's name and its options. */
  const nameVariant = ({ fields }: FileRecord) => {
    if (fields.name !== undefined) parent = { id: fields.parentId, name: fields.name };
    if (!Array.isArray(fields.nameSuffix) || !parent || parent.id !== fields.parentId) return;
    fields.productId ??= [parent.name, ...fields.nameSuffix].join(' - ');
  };

  const read = (record: FileRecord): FileRecord => {
    readStatuses(record);
    nameVariant(record);
    joinSubCategory(record, 'categories');
    questions.aboutUnread(record, record, {});
    const { status, visible, hideMark, inStock, nameSuffix, subCategory, unread, salePrice, ...fields } =
      record.fields;
    // Shops write 0 for "no sale".
    if (salePrice) fields.price = salePrice;
    if (fields.parentId === '0') fields.parentId = undefined;
    return { ...record, fields };
  };

  return {
    take: (records) => records.map((record) => ('problem' in record ? record : read(record))),
    end: () => [],
  };
}
