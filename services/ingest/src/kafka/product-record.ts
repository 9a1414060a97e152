import type { ProductReport } from '@bestboard/ledger';
import {
  CONTENT_NAMES,
  createPicker,
  InputError,
  isObject,
  listFieldNames,
  MAX_ENVELOPES,
  openContent,
  PRODUCT_FIELD_ALIASES,
  type ProductField,
  readProduct,
} from '@bestboard/ranking';
import { TOMBSTONE } from './chunks.ts';
import { deletedRow } from './values/decode.ts';

type Fields = Partial<Record<ProductField, unknown>>;

/** As in `PRODUCT_DELETED` and `ProductRemovedEvent`. */
const DELETION = /(?:^|product[\s._-]?)(?:deleted?|removed?)[\s._-]?(?:event)?$/i;

/** A database has no other way to write a flag than 0 and 1, and JSON often has decimals as text. */
const asFlag = (value: unknown) => (value === 0 || value === 1 ? value === 1 : (value ?? undefined));
const asNumber = (value: unknown) =>
  typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
const asList = (value: unknown) => (value === undefined ? value : [value ?? []].flat());

/** The record and the contents of its envelopes, the outermost first. */
function layersOf(value: unknown): Record<string, unknown>[] {
  const layers = [];
  for (let layer = openContent(value); layer && layers.length <= MAX_ENVELOPES; ) {
    layers.push(layer);
    const envelope = layer;
    layer = CONTENT_NAMES.map((name) => openContent(envelope[name])).find(Boolean);
  }
  return layers;
}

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
    const { productId: ownId, stock, ...given } = fieldsOf(value);
    const productId = ownId ?? keyId;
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

    const unitsLeft = asNumber(stock);
    const details = {
      ...given,
      price: asNumber(given.price),
      categories: asList(given.categories),
      variantIds: asList(given.variantIds),
      soldOut: asFlag(given.soldOut) ?? (typeof unitsLeft === 'number' ? unitsLeft <= 0 : undefined),
      hidden: asFlag(given.hidden),
    };
    if (Object.values(details).every((detail) => detail === undefined))
      throw new InputError("the record has none of a product's fields, such as name or price");
    return { update: readProduct({ productId, ...details }), isDelisted: false };
  }

  return { readReport, productIdIn: (value: unknown) => fieldsOf(value).productId ?? undefined };
}
