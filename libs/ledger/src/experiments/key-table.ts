const KEYS_PER_PAGE = 16;

/** A few numbers for each of many shoppers' keys, all 0 at first. A `Map` would hold too few, in too much memory. */
export class KeyTable<Field extends string> {
  readonly #places: Record<Field, number>;
  readonly #width: number;
  readonly #pages = new Map<number, Float64Array>();

  constructor(fields: readonly Field[]) {
    this.#places = Object.fromEntries(fields.map((field, place) => [field, place])) as Record<Field, number>;
    this.#width = fields.length;
  }

  #indexOf(key: number, field: Field): number {
    return (key % KEYS_PER_PAGE) * this.#width + this.#places[field];
  }

  get(key: number, field: Field): number {
    return this.#pages.get(Math.floor(key / KEYS_PER_PAGE))?.[this.#indexOf(key, field)] ?? 0;
  }

  set(key: number, field: Field, value: number): void {
    const number = Math.floor(key / KEYS_PER_PAGE);
    let page = this.#pages.get(number);
    if (!page) {
      page = new Float64Array(KEYS_PER_PAGE * this.#width);
      this.#pages.set(number, page);
    }
    page[this.#indexOf(key, field)] = value;
  }

  add(key: number, field: Field, amount: number): void {
    this.set(key, field, this.get(key, field) + amount);
  }

  /** The keys for which the field is not 0. */
  *keysWith(field: Field): Generator<number> {
    for (const number of this.#pages.keys()) {
      for (let key = number * KEYS_PER_PAGE; key < (number + 1) * KEYS_PER_PAGE; key++)
        if (this.get(key, field) !== 0) yield key;
    }
  }
}
