// How shops write values, for the streams that have them too. It loads none of the file formats.
export { usualOrderStatus } from '../meaning/order-statuses.ts';
export { usualProductStatus } from '../meaning/product-statuses.ts';
export { readCategories } from './categories.ts';
export { isNo, isYes } from './cells.ts';
export { possibleNumbers } from './numbers.ts';
