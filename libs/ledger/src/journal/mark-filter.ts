import { randomUUID } from 'node:crypto';
import { mix } from '@bestboard/ranking';
import type { Write } from '../log/write.ts';
import { HASH_SEED } from '../quick-hash.ts';

/** 16 MB. With as many subjects as words, about one answer in 200 is a needless yes. */
const WORD_BITS = 22;
const MAX_SUBJECTS = 2 ** WORD_BITS;

/** A mark's subject is its shopper, day and product. Different ones may have the same hash. */
export const hashSubject = (shopper: number, day: number, product: number) =>
  mix(mix(mix(HASH_SEED, shopper), day), product);

const wordOf = (hash: number) => hash >>> (32 - WORD_BITS);

function bitsOf(hash: number): number {
  const picks = mix(HASH_SEED, hash);
  return (1 << picks) | (1 << (picks >>> 5)) | (1 << (picks >>> 10)) | (1 << (picks >>> 15));
}

/** A time in which only this process has added marks. */
interface Run {
  token: string;
  /** The marks from before it have neither a later shopper nor a later day. */
  lastShopperBefore: number;
  lastDayBefore: number;
  /** A Bloom filter of the subjects that it has added, whether their writes committed or not. */
  words: Int32Array;
  count: number;
}

/**
 * Tells that a subject has no marks, which is true of most visits, without asking PostgreSQL. It never says so wrongly:
 * a run ends when the ledger's head has another `marks_token`, and the next vouches only for later shoppers and days.
 */
export class MarkFilter {
  #run: Run | undefined;

  mayHave({ marks_token: token }: Write['head'], shopper: number, day: number, hash: number): boolean {
    const run = this.#run;
    if (run?.token !== token || (shopper <= run.lastShopperBefore && day <= run.lastDayBefore)) return true;
    return (bitsOf(hash) & ~(run.words[wordOf(hash)] as number)) === 0;
  }

  /** Call for every mark that a write adds. */
  add(head: Write['head'], day: number, hash: number): void {
    const isOver = this.#run?.token !== head.marks_token || this.#run.count >= MAX_SUBJECTS;
    const run = isOver ? this.#startRun(head) : (this.#run as Run);
    run.words[wordOf(hash)] = (run.words[wordOf(hash)] as number) | bitsOf(hash);
    run.count++;
    head.last_mark_day = Math.max(head.last_mark_day, day);
  }

  #startRun(head: Write['head']): Run {
    // Processes that take turns start a run with every write. Old bits do no harm until there are too many.
    const { words, count } =
      this.#run && this.#run.count < MAX_SUBJECTS
        ? this.#run
        : { words: new Int32Array(MAX_SUBJECTS), count: 0 };
    head.marks_token = randomUUID();
    this.#run = {
      token: head.marks_token,
      lastShopperBefore: head.last_shopper_key,
      lastDayBefore: head.last_mark_day,
      words,
      count,
    };
    return this.#run;
  }
}
