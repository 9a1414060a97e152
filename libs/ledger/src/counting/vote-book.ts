import { countVotes, getOrAdd, outranks, type Vote } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';

export interface VotePair {
  shopper: string;
  productId: string;
}

export interface StoredVote extends Vote, VotePair {
  /** 0 for a live event. */
  importId: number;
}

const pairKey = ({ shopper, productId }: VotePair) => `${shopper}\n${productId}`;

/** The likes and unlikes of some shoppers and products. A change is: `load`, `retract`, edit, `save`. */
export class VoteBook {
  readonly #write: Write;
  readonly #votes = new Map<string, StoredVote[]>();
  readonly #changed = new Set<StoredVote>();

  private constructor(write: Write) {
    this.#write = write;
  }

  static async load(write: Write, pairs: readonly VotePair[]): Promise<VoteBook> {
    const book = new VoteBook(write);
    const distinct = [...new Map(pairs.map((pair) => [pairKey(pair), pair])).values()];
    if (distinct.length === 0) return book;
    const { rows } = await sql<StoredVote>`
      select shopper, product_id as "productId", import_id as "importId", occurred_at_ms as "occurredAtMs", cell, liked
      from ${given(distinct, { shopper: ['text', (pair) => pair.shopper], product_id: ['text', (pair) => pair.productId] })}
      join votes using (shopper, product_id)
    `.execute(write.trx);
    for (const vote of rows) getOrAdd(book.#votes, pairKey(vote), () => []).push(vote);
    return book;
  }

  /** Takes back what the loaded votes count for. `save` counts whatever then stands. */
  retract(): this {
    for (const votes of this.#votes.values()) countVotes(votes, -1, this.#write.changes);
    return this;
  }

  cast(vote: StoredVote): void {
    const votes = getOrAdd(this.#votes, pairKey(vote), () => []);
    const earlier = votes.find(({ importId }) => importId === vote.importId);
    if (earlier && !outranks(vote, earlier)) return;
    if (!earlier) votes.push(vote);
    this.#changed.add(earlier ? Object.assign(earlier, vote) : vote);
  }

  async save(): Promise<void> {
    for (const votes of this.#votes.values()) countVotes(votes, 1, this.#write.changes);
    if (this.#changed.size === 0) return;
    await sql`
      insert into votes (shopper, product_id, import_id, occurred_at_ms, cell, liked)
      select * from ${given([...this.#changed], {
        shopper: ['text', (vote) => vote.shopper],
        product_id: ['text', (vote) => vote.productId],
        import_id: ['integer', (vote) => vote.importId],
        occurred_at_ms: ['bigint', (vote) => vote.occurredAtMs],
        cell: ['smallint', (vote) => vote.cell],
        liked: ['boolean', (vote) => vote.liked],
      })}
      on conflict (shopper, product_id, import_id)
      do update set occurred_at_ms = excluded.occurred_at_ms, cell = excluded.cell, liked = excluded.liked
    `.execute(this.#write.trx);
  }
}
