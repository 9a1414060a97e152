import type { ProductReport } from '@bestboard/ledger';
import {
  createPicker,
  InputError,
  isObject,
  layersOf,
  listFieldNames,
  PRODUCT_FIELD_ALIASES,
  type ProductField,
  readProduct,
} from '@bestboard/ranking';
import { TOMBSTONE } from './chunks.ts';
import { detailsOf, type Fields } from './product-details.ts';
import { deletedRow } from './values/decode.ts';

/** As in `PRODUCT_DELETED` and `ProductRemovedEvent`. */
const DELETION = /(?:^|product[\s._-]?)(?:deleted?|removed?)[\s._-]?(?:event)?$/i;

/** Reads what `PUT /api/v1/products` takes, from a topic that was made for other readers too. */
export function createProductReader(shopNames: Record<string, ProductField>) {
  const pick = createPicker(listFieldNames(PRODUCT_FIELD_ALIASES, shopNames), { keepsNull: true });
  const pickShopNames = createPicker(
    listFieldNames(PRODUCT_FIELD_ALIASES, shopNames).filter(
      ([name]) => name in shopNames || name === 'productId',
    ),
    { keepsNull: true },
  );

  /** An envelope's own `id` and `name` are the message's, so of it only what cannot be mistaken is read. */
  function fieldsOf(value: unknown): Fields {
    const layers = layersOf(deletedRow(value) ?? value);
    const productAt = layers.findLastIndex((layer) => {
      const own: Fields = {};
      pick(layer, own, {});
      return Object.keys(own).length > 0;
    });
    const [fields, precedences]: [Fields, object] = [{}, {}];
    for (let at = productAt; at >= 0; at--)
      (at === productAt ? pick : pickShopNames)(layers[at] as object, fields, precedences);
    return fields;
  }

  function readReport(value: unknown, keyId: unknown, typeName: string | undefined): ProductReport {
    if (value !== TOMBSTONE && !isObject(value)) throw new InputError('a product must be a JSON object');
    const fields = fieldsOf(value);
    const productId = fields.productId ?? keyId;
    const types = [
      typeName,
      ...layersOf(value).flatMap((layer) => [layer.eventType, layer.event_type, layer.type]),
    ];
    if (
      value === TOMBSTONE ||
      deletedRow(value) ||
      types.some((type) => typeof type === 'string' && DELETION.test(type))
    )
      return { update: readProduct({ productId }), isDelisted: true };

    const details = detailsOf(fields);
    if (Object.values(details).every((detail) => detail === undefined))
      throw new InputError("the record has none of a product's fields, such as name or price");
    return { update: readProduct({ productId, ...details }), isDelisted: false };
  }

  return { readReport, productIdIn: (value: unknown) => fieldsOf(value).productId ?? undefined };
}
