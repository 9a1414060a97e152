import type { ModelCatalogue } from '../catalogue.ts';
import type { ExclusionTerms } from '../types.ts';
import type { Arrival } from './arrival.ts';
import type { Person } from './shoppers.ts';

export class ModelExclusion {
  readonly ids: Set<string>;

  constructor(
    private readonly terms: ExclusionTerms,
    private readonly catalogue: ModelCatalogue,
    /** No id leads to those who were erased before it was made. */
    private readonly forgotten: Set<Person>,
  ) {
    this.ids = new Set(terms.shoppers);
  }

  /** What remains of the event, if anything does. */
  spare(arrival: Arrival): Arrival | undefined {
    const { shoppers, anonymous, productIds, types, from = -Infinity, to = Infinity } = this.terms;
    const { people, type, atMs, day, parts } = arrival;
    const matches =
      (!shoppers || people.some((person) => this.ids.has(person.id) && !this.forgotten.has(person))) &&
      (!anonymous || people.length === 0) &&
      (!types || types.includes(type)) &&
      from <= atMs &&
      (typeof to === 'string' ? day <= to : atMs <= to);
    if (!matches) return arrival;
    if (!productIds) return undefined;
    const spared = parts.filter(
      ({ sku }) => ![sku, this.catalogue.productOf(sku)].some((id) => productIds.includes(id)),
    );
    if (spared.length === parts.length) return arrival;
    return spared.length > 0 ? { ...arrival, parts: spared } : undefined;
  }
}
