import type { BoardRequest, Excerpt, Reading } from '@bestboard/boards';
import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import {
  type Algorithm,
  type BoardSpec,
  type Facets,
  isListed,
  type Pin,
  PinLayout,
  specifyBoard,
} from '@bestboard/ranking';
import type { BoardQuery } from '../query/board-query.ts';
import { pinsOn } from './pins.ts';
import type { Basis, BoardReader, Demands } from './reader.ts';

/** What every query is answered from. */
export interface Sources {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  reader: BoardReader;
}

/** One request's reads of a board and its neighbours, all with one algorithm. */
export class Lookup {
  readonly sources: Sources;
  readonly query: BoardQuery;
  readonly algorithm: Algorithm;
  readonly spec: BoardSpec;
  readonly pins: Pin[];
  readonly basis: Basis = { boards: [], stale: false };
  readonly #demands: Demands;

  constructor(sources: Sources, query: BoardQuery, algorithm: Algorithm, demands: Demands = {}) {
    this.sources = sources;
    this.query = query;
    this.algorithm = algorithm;
    this.spec = this.specFor(query);
    this.pins = pinsOn(sources, query);
    this.#demands = demands;
  }

  specFor(facets: Facets): BoardSpec {
    return specifyBoard(facets, this.query.ranking, this.algorithm, this.sources.ledger.calendar);
  }

  read(spec: BoardSpec, places: number, excerpt: Excerpt, next?: BoardRequest): Promise<Reading> {
    return this.sources.reader.read(spec, places, excerpt, this.basis, { ...this.#demands, next });
  }

  /** Reads the query's own board, and works out where its pins go. */
  async readOwn(
    places: number,
    excerpt: Omit<Excerpt, 'locate'>,
    next?: BoardRequest,
  ): Promise<{ reading: Reading; layout: PinLayout }> {
    const locate = this.pins.map((pin) => pin.productId);
    const reading = await this.read(this.spec, places + this.pins.length, { ...excerpt, locate }, next);
    const ownIndexes = reading.indexes.filter((index) => index >= 0);
    return {
      reading,
      layout: new PinLayout(
        this.pins,
        ownIndexes,
        reading.complete ? reading.size : Number.POSITIVE_INFINITY,
      ),
    };
  }

  /** The rank that each product earned, whatever is pinned, or null if that is not within the first `places`. */
  async ranksOf(
    productIds: readonly string[],
    places = Number.POSITIVE_INFINITY,
  ): Promise<(number | null)[]> {
    const { indexes } = await this.read(this.spec, places, { start: 0, count: 0, locate: productIds });
    return productIds.map((productId, at) => {
      const index = indexes[at] ?? -1;
      return index >= 0 && index < places && isListed(this.sources.catalogue.listingOf(productId), this.query)
        ? index + 1
        : null;
    });
  }
}
