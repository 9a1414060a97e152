import { type Exact, inParts, isExact, plus, times } from './exact.ts';

/** Product numbers and their amounts in turn. A product may come more than once. */
export type NumberedAmounts = ArrayLike<number>;

const FIRST_PLACES = 16;
const MAX_LOAD = 3 / 4;
/** A hashed place holds a product and a sum, and a direct one only the sum. */
const HASHED_TO_DIRECT_BYTES = 12 / 8;
const ROOM_FOR_NEW_PRODUCTS = 9 / 8;
const FREE = 0;

let tableCount = 0;

/**
 * An exact sum for each product, by its number, in at most 32 bytes a product. A few products are kept in a hash
 * table, and many in an array that their numbers index directly, whichever is smaller.
 */
export class ProductSums {
  /** Of products that have had a sum. */
  size = 0;
  /** Whose each place is. Nothing while a product's number is its place. */
  #products: Int32Array | undefined = new Int32Array(FIRST_PLACES);
  #sums = new Float64Array(FIRST_PLACES);
  #highestProduct = 0;
  /** The sums that `#sums` can only hold rounded. */
  #huge: Map<number, Exact> | undefined;
  /** With one hash for all, copying a table to another would crowd it from one end, in quadratic time. */
  readonly #seed = Math.imul(++tableCount, 0x632be5ab);

  /** The product's place in the hash table, or the free one that it would take. */
  #hashedPlaceOf(products: Int32Array, product: number): number {
    const mask = products.length - 1;
    const mixed = Math.imul(product ^ this.#seed, 0x9e3779b1);
    let place = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> Math.clz32(mask);
    while (products[place] !== product && products[place] !== FREE) place = (place + 1) & mask;
    return place;
  }

  #claimPlace(product: number): number {
    const products = this.#products;
    if (!products && product < this.#sums.length) {
      if (this.#sums[product] === 0) this.size++;
      return product;
    }
    const place = products ? this.#hashedPlaceOf(products, product) : 0;
    if (products?.[place] === product) return place;
    this.#highestProduct = Math.max(this.#highestProduct, product);
    if (!products || this.size >= products.length * MAX_LOAD) {
      this.#grow();
      return this.#claimPlace(product);
    }
    products[place] = product;
    this.size++;
    return place;
  }

  #grow(): void {
    const [products, sums] = [this.#products, this.#sums];
    const hashedPlaces = Math.max(FIRST_PLACES, 2 ** Math.ceil(Math.log2((this.size + 1) / MAX_LOAD)));
    const directPlaces = Math.ceil(this.#highestProduct * ROOM_FOR_NEW_PRODUCTS) + 1;
    const isDirect = directPlaces <= hashedPlaces * HASHED_TO_DIRECT_BYTES;
    this.#products = isDirect ? undefined : new Int32Array(hashedPlaces);
    this.#sums = new Float64Array(isDirect ? directPlaces : hashedPlaces);
    this.size = 0;
    for (let place = 0; place < sums.length; place++) {
      const sum = sums[place] as number;
      if (sum !== 0) this.#sums[this.#claimPlace(products ? (products[place] as number) : place)] = sum;
    }
  }

  /** Rounded, if it is beyond 2^53. */
  get(product: number): number {
    const products = this.#products;
    if (products) return this.#sums[this.#hashedPlaceOf(products, product)] as number;
    return product < this.#sums.length ? (this.#sums[product] as number) : 0;
  }

  #exactly(product: number, rounded: number): Exact {
    return isExact(rounded) ? rounded : (this.#huge?.get(product) as Exact);
  }

  /** Gives the new sum, as `get` would. */
  add(product: number, amount: Exact): number {
    const place = this.#claimPlace(product);
    const sum = plus(this.#exactly(product, this.#sums[place] as number), amount);
    if (typeof sum === 'bigint') this.#huge = (this.#huge ?? new Map()).set(product, sum);
    const rounded = Number(sum);
    this.#sums[place] = rounded;
    return rounded;
  }

  addAmounts(amounts: NumberedAmounts, weight = 1): void {
    for (let at = 0; at < amounts.length; at += 2)
      this.add(amounts[at] as number, times(amounts[at + 1] as number, weight));
  }

  /** Visits the sums other than zero that are at least `lowest`, rounded, in no particular order. */
  scan(visit: (product: number, sum: number) => void, lowest = Number.NEGATIVE_INFINITY): void {
    const [products, sums] = [this.#products, this.#sums];
    for (let place = 0; place < sums.length; place++) {
      const sum = sums[place] as number;
      if (sum >= lowest && sum !== 0) visit(products ? (products[place] as number) : place, sum);
    }
  }

  scanExactly(visit: (product: number, sum: Exact) => void): void {
    this.scan((product, sum) => visit(product, this.#exactly(product, sum)));
  }

  /** As they are stored: zeros are left out, and huge sums stand in parts. */
  scanParts(visit: (product: number, amount: number) => void): void {
    this.scanExactly((product, sum) => inParts(product, sum, visit));
  }
}
