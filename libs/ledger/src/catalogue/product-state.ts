import { InputError, quote } from '@bestboard/ranking';
import { audit } from '../audit/trail.ts';
import { readVariantOwners } from '../counting/lookups.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { writeProducts } from './products.ts';

export interface ProductState {
  hidden?: boolean | undefined;
  soldOut?: boolean | undefined;
}

/**
 * A person's word on a product. Hiding is a takedown, which is kept apart from the catalogue's own `hidden`, so that
 * no update or undo lifts it. Showing lifts both.
 */
export function setProductState(
  ledger: Ledger,
  productId: string,
  state: ProductState,
  by: string,
): Promise<void> {
  const { hidden, soldOut } = state;
  return write(ledger, async (current) => {
    const owner = (await readVariantOwners(current.trx, [productId])).get(productId);
    if (owner !== undefined && (hidden || soldOut))
      throw new InputError(
        `${quote(productId)} is a variant, and boards list its product: name ${quote(owner)}`,
      );
    await writeProducts(current, [{ productId, soldOut, ...(hidden === false && { hidden }) }]);
    if (hidden !== undefined) {
      current.changesCatalogue = true;
      await current.trx
        .updateTable('products')
        .set({ taken_down: hidden, seq: current.seq })
        .where('product_id', '=', productId)
        .execute();
    }
    await audit(current, by, { action: 'product.update', details: { productId, hidden, soldOut } });
  });
}
