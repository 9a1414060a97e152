import { InputError, quote } from '@bestboard/ranking';
import { flagText, foldColumn } from './column-names.ts';
import type { Layout } from './layout.ts';

const distinct = (cells: readonly unknown[] = []) => new Set(cells.map(String));

/** Throws where the first records show that another column than the one taken may be what names the products. */
export function checkProductIds(layout: Layout): void {
  const { matcher, known, sample, used } = layout;
  if (known || matcher.mapped.has('productId')) return;
  const unusedNamed = (folded: string) =>
    layout.unused().find((name) => foldColumn(name) === folded && !matcher.isIgnored(name));
  const taken = layout.columnOf('productId');
  const ids = distinct(layout.cellsOf('productId'));
  const asProduct = (column: string) => flagText('--map', `productId=${column}`);

  const sku = unusedNamed('sku');
  if (sku && used.has('orderId') && foldColumn(taken) === 'itemid') {
    const skus = sample.get(sku) ?? [];
    if (ids.size === layout.cellsOf('productId').length && distinct(skus).size < skus.length) {
      throw new InputError(
        `${quote(taken)} is new in every row where ${quote(sku)} repeats, so it may number the lines. Pass ${asProduct(sku)}, or ${asProduct(taken)} if it does name the products`,
      );
    }
  }

  const id = unusedNamed('id');
  if (!id) return;
  const rowIds = distinct(sample.get(id));
  if ([...distinct(layout.cellsOf('parentId'))].some((parent) => rowIds.has(parent) && !ids.has(parent))) {
    throw new InputError(
      `${quote(layout.columnOf('parentId'))} names products by ${quote(id)}, not by ${quote(taken)}. Pass ${asProduct(id)} ${flagText('--map', `variantIds=${taken}`)}, so that orders may name them by either`,
    );
  }
}
