import { mix } from '../mix.ts';
import { type Exact, inParts, isExact, plus, times } from './exact.ts';

/** Product numbers and their amounts in turn. A product may come more than once. */
export type NumberedAmounts = ArrayLike<number>;

/** Sums in the order of their products, which is the order that large windows have in memory. */
export interface SumList {
  products: Int32Array;
  /** Rounded, where `huge` has them exactly. */
  sums: Float64Array;
  huge: ReadonlyMap<number, Exact> | undefined;
}

const exactly = (rounded: number, product: number, huge: SumList['huge']) =>
  isExact(rounded) ? rounded : (huge?.get(product) as Exact);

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
  /** How many products have had a sum. One whose sum came back from zero may count again. */
  size = 0;
  /** Whose each place is. Nothing while a product's number is its place. */
  #products: Int32Array | undefined = new Int32Array(FIRST_PLACES);
  #sums = new Float64Array(FIRST_PLACES);
  #highestProduct = 0;
  /** The sums that `#sums` can only hold rounded. */
  #huge: Map<number, Exact> | undefined;
  /** With one hash for all, copying a table to another would crowd it from one end, in quadratic time. */
  readonly #seed = Math.imul(++tableCount, 0x632be5ab);

  #firstPlaceOf(products: Int32Array, product: number): number {
    return mix(this.#seed, product) >>> Math.clz32(products.length - 1);
  }

  /** The product's place in the hash table, or the free one that it would take. */
  #hashedPlaceOf(products: Int32Array, product: number): number {
    const mask = products.length - 1;
    let place = this.#firstPlaceOf(products, product);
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

  getEach(wanted: Int32Array): Float64Array {
    const [products, sums] = [this.#products, this.#sums];
    const found = new Float64Array(wanted.length);
    // This pass only warms the processor's cache. Having no branch, it fetches many places at once.
    for (let at = 0; products && at < wanted.length; at++) {
      const place = this.#firstPlaceOf(products, wanted[at] as number);
      found[at] = (products[place] as number) + (sums[place] as number);
    }
    for (let at = 0; at < wanted.length; at++) found[at] = this.get(wanted[at] as number);
    return found;
  }

  /** Gives the new sum, as `get` would. */
  add(product: number, amount: Exact): number {
    const place = this.#claimPlace(product);
    const sum = plus(exactly(this.#sums[place] as number, product, this.#huge), amount);
    if (typeof sum === 'bigint') this.#huge = (this.#huge ?? new Map()).set(product, sum);
    const rounded = Number(sum);
    this.#sums[place] = rounded;
    return rounded;
  }

  addAmounts(amounts: NumberedAmounts, weight = 1): void {
    for (let at = 0; at < amounts.length; at += 2)
      this.add(amounts[at] as number, times(amounts[at + 1] as number, weight));
  }

  addList({ products, sums, huge }: SumList): void {
    for (let at = 0; at < products.length; at++)
      this.add(products[at] as number, exactly(sums[at] as number, products[at] as number, huge));
  }

  /** Visits the sums other than zero that are at least `lowest`, rounded, in no particular order. */
  scan(visit: (product: number, sum: number) => void, lowest = Number.NEGATIVE_INFINITY): void {
    const [products, sums] = [this.#products, this.#sums];
    for (let place = 0; place < sums.length; place++) {
      const sum = sums[place] as number;
      if (sum >= lowest && sum !== 0) visit(products ? (products[place] as number) : place, sum);
    }
  }

  toList(): SumList {
    const listed: number[] = [];
    this.scan((product) => listed.push(product));
    const products = new Int32Array(listed).sort();
    return { products, sums: this.getEach(products), huge: this.#huge };
  }

  /** As they are stored: zeros are left out, and huge sums stand in parts. */
  scanParts(visit: (product: number, amount: number) => void): void {
    this.scan((product, sum) => inParts(product, exactly(sum, product, this.#huge), visit));
  }
}
