import type { ProductUpdate } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import { COPY_NULL, copyJson, copyText } from '../database/copy.ts';
import type { Db, Tables } from '../database/tables.ts';
import type { Write } from '../log/write.ts';

/** `paths` is the categories with line breaks between them, which is far quicker to read and compare than a list. */
export type ProductRow = Omit<Tables['products'], 'categories' | 'seq'> & { paths: string };

export const PRODUCT_COLUMNS = sql`
  product_id, name, brand, price, image_url, url, array_to_string(categories, E'\\n') as paths,
  sold_out, hidden, taken_down, removed
`;

export const categoriesIn = (paths: string) => (paths === '' ? [] : paths.split('\n'));

export const blankRow = (productId: string, takenDown = false): ProductRow => ({
  product_id: productId,
  name: null,
  brand: null,
  price: null,
  image_url: null,
  url: null,
  paths: '',
  sold_out: false,
  hidden: false,
  taken_down: takenDown,
  removed: true,
});

export function updatedRow(row: ProductRow, update: ProductUpdate): ProductRow {
  const { name = row.name, brand = row.brand, price = row.price } = update;
  const { imageUrl = row.image_url, url = row.url, soldOut = row.sold_out, hidden = row.hidden } = update;
  return {
    product_id: row.product_id,
    name,
    brand,
    price,
    image_url: imageUrl,
    url,
    paths: update.categories?.join('\n') ?? row.paths,
    sold_out: soldOut,
    hidden,
    taken_down: row.taken_down,
    removed: false,
  };
}

export function isSameRow(row: ProductRow, other: ProductRow): boolean {
  let column: keyof ProductRow;
  for (column in row) if (row[column] !== other[column]) return false;
  return true;
}

export async function readRows(trx: Db, productIds: readonly string[]): Promise<Map<string, ProductRow>> {
  const { rows } = await sql<ProductRow>`
    select ${PRODUCT_COLUMNS} from products where product_id = ${anyOf(productIds)}
  `.execute(trx);
  const rowsById = new Map<string, ProductRow>();
  for (const row of rows) rowsById.set(row.product_id, row);
  return rowsById;
}

const textOrNull = (text: string | null) => (text === null ? COPY_NULL : copyText(text));

/** A path has no control characters, so PostgreSQL and JSON quote it alike. */
const listIn = (paths: string) => `{${copyJson(JSON.stringify(categoriesIn(paths)).slice(1, -1))}}`;

/** Deleting and copying takes half the time of an insert that looks for conflicts. */
export function replaceRows(
  { statements, seq }: Write,
  rows: readonly ProductRow[],
  stored: ReadonlyMap<string, ProductRow>,
): void {
  const replaced = rows.map((row) => row.product_id).filter((productId) => stored.has(productId));
  if (replaced.length > 0) statements.send(sql`delete from products where product_id = ${anyOf(replaced)}`);
  statements.copy(
    'products (product_id, name, brand, price, image_url, url, categories, sold_out, hidden, taken_down, removed, seq)',
    rows,
    (row) =>
      `${copyText(row.product_id)}\t${textOrNull(row.name)}\t${textOrNull(row.brand)}\t${row.price ?? COPY_NULL}\t` +
      `${textOrNull(row.image_url)}\t${textOrNull(row.url)}\t${listIn(row.paths)}\t` +
      `${row.sold_out}\t${row.hidden}\t${row.taken_down}\t${row.removed}\t${seq}\n`,
  );
}
