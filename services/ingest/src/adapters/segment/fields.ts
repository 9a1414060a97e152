import { InputError, idSchema, PLACEHOLDER_IDS } from '@bestboard/ranking';
import { z } from 'zod';
import { withoutGid } from '../references.ts';

/** Tracking code sends null, '' or "undefined" for what it lacks. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(
    (value) => (value === null || value === '' || PLACEHOLDER_IDS.has(value) ? undefined : value),
    schema.optional(),
  );

export const optionalId = optional(idSchema);

export const productSchema = z.object({
  product_id: optionalId,
  productId: optionalId,
  id: optionalId,
  sku: optionalId,
});

export const productIdOf = ({ product_id, productId, id, sku }: z.infer<typeof productSchema>) =>
  withoutGid(product_id ?? productId ?? id ?? sku);

export const noProductId = () => new InputError('a product has neither product_id nor sku');
