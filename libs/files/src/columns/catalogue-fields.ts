import { isAddress, most } from './cell-tests.ts';
import { EVENT_FIELDS } from './event-fields.ts';
import { type Fields, field, internalField } from './fields.ts';

const { productId, userId, gender, name, brand, category, subCategory, unitPrice } = EVENT_FIELDS;

export const PRODUCT_FIELDS = {
  productId: { ...productId, aliases: [...productId.aliases, 'id'] },
  name: { ...name, aliases: [...name.aliases, 'title'], ownNameIf: undefined },
  brand,
  price: { ...unitPrice, aliases: ['unitPrice', '판매가', 'regularPrice'] },
  salePrice: field('number', 'specialPrice'),
  currency: field('currency', 'currencyCode priceCurrency'),
  imageUrl: field('text', 'image imageLink imageSrc', {
    likely: /image|photo|picture|thumbnail/,
    fits: most(isAddress),
  }),
  url: field('text', 'link productUrl'),
  categories: { ...category, aliases: ['category', ...category.aliases] },
  subCategory,
  soldOut: field('flag', 'isSoldOut outOfStock 품절 품절여부'),
  /** Yes or no, a word such as `out of stock`, or the units in stock. */
  inStock: field(
    'keyword',
    'isInStock availability stockStatus stock stockQuantity stockQty unitsInStock inventory inventoryQuantity 재고 재고수량',
  ),
  hidden: field('flag', 'isHidden discontinued archived isDeleted'),
  hideMark: field(
    'mark',
    'deleted deletedAt isDiscontinued discontinuedAt isArchived archivedAt disabled isDisabled inactive',
  ),
  visible: field(
    'keyword',
    'isVisible visibility published isPublished active isActive enabled 진열상태 전시상태',
  ),
  status: field('keyword', 'productStatus 판매상태 상태'),
  variantIds: field('ids', 'variants', { likely: /^variant(?:id|sku|code)s$/ }),
  parentId: field('id', 'parentSku parentProductId itemGroupId', {
    likely: /^parent(?:code|product|asin)?$/,
  }),
  /** What follows the product's name in that of a variant with no id. */
  nameSuffix: internalField('asWritten'),
  isTranslation: internalField('flag'),
} satisfies Fields;

export const SHOPPER_FIELDS: Fields = {
  userId: { ...userId, aliases: [...userId.aliases, 'id'] },
  gender,
  birthYear: field('number', 'yearOfBirth 출생연도', { likely: /birth.*year|^yob$|^born$/ }),
};
