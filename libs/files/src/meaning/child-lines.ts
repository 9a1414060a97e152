import type { ReadValues } from '../values/value-reader.ts';

const typeOf = ({ fields }: ReadValues) => String(fields.productType).toLowerCase();
const isFree = ({ fields }: ReadValues) => !fields.unitPrice && !fields.lineTotal;

/** Magento lists a configurable product or a bundle, which has the price, and then what it is made of. */
export function childLines(lines: readonly ReadValues[]): Set<ReadValues> {
  const children = new Set<ReadValues>();
  let parent: ReadValues | undefined;
  // An export with the newest rows first has each child before its parent.
  const lastType = typeOf(lines.at(-1) as ReadValues);
  for (const line of lastType === 'configurable' || lastType === 'bundle' ? lines.toReversed() : lines) {
    const { parentLineId = '0', productType, productId } = line.fields;
    if (parentLineId !== '0') children.add(line);
    if (productType === undefined) continue;
    if (typeOf(line) === 'configurable' || typeOf(line) === 'bundle') parent = line;
    else if (parent && (isFree(line) || productId === parent.fields.productId)) {
      children.add(line);
      if (typeOf(parent) === 'configurable') parent = undefined;
    } else parent = undefined;
  }
  return children;
}
