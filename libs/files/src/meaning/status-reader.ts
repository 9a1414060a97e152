import { getOrAdd } from '@bestboard/ranking';
import { foldColumn } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { ReadValues } from '../values/value-reader.ts';
import { claimStatusLookup, namesClaim } from './claim-statuses.ts';
import { addFault, type FileRecord } from './file-record.ts';
import {
  CLAIM_STATUS_FIELDS,
  ORDER_STATUSES,
  type OrderStatus,
  orderStatusLookup,
  STATUS_FIELDS,
  worstOf,
} from './order-statuses.ts';
import type { Questions } from './questions.ts';
import { foldWord, type GivenWords, givenTable, type WordLookup } from './words.ts';

const PARTLY_REFUNDED = /^partially.?refunded$/i;
const PARTLY_REFUNDED_NOTE = 'Partly refunded orders count in full, as the file does not say what came back';
const NO_STATUS = /^(?:-|n\/a|none|nan)$/i;

/** `refused` is a claim that came to nothing. */
type Meaning = OrderStatus | 'refused';

/** Tells from a record's statuses and marks whether it is a sale. */
export class StatusReader {
  private readonly lookupsByField = new Map<string, WordLookup<Meaning>>();

  constructor(
    private readonly layout: Layout,
    private readonly questions: Questions,
    private readonly statusNames: GivenWords | undefined,
  ) {}

  /** A refused claim leaves a sale standing, but on the refund's own row it means that this has failed. */
  of(place: FileRecord, record: ReadValues, ifRefused: OrderStatus = 'sold'): OrderStatus {
    const { fields, faults } = record;
    const fault = faults?.cancelledAt ?? faults?.cancelMark ?? faults?.paid;
    if (fault) addFault(record, 'returned', fault);
    let worst: OrderStatus = fields.paid === false ? 'failed' : 'sold';
    if (fields.cancelledAt !== undefined || fields.cancelMark) worst = 'cancelled';
    for (const field of STATUS_FIELDS) {
      const word = fields[field];
      if (word === undefined) continue;
      const status = this.meaningOf(field, word);
      if (status === 'sold' && PARTLY_REFUNDED.test(String(word)))
        this.layout.notes.add(PARTLY_REFUNDED_NOTE);
      if (status === 'cancelled') this.layout.meanings.set(`status ${foldWord(word)}`, status);
      if (status) worst = worstOf([worst, status === 'refused' ? ifRefused : status]);
      else this.questions.aboutStatus(place, field, word, ORDER_STATUSES);
    }
    return worst;
  }

  meaningOf(field: string, word: unknown): Meaning | undefined {
    // Which export this is, and which column a field has, becomes known with the first rows.
    const lookup = getOrAdd(this.lookupsByField, field, () => this.lookupFor(field));
    return lookup(word) ?? (NO_STATUS.test(String(word)) ? 'sold' : undefined);
  }

  private lookupFor(field: string): WordLookup<Meaning> {
    const name = foldColumn(this.layout.columnOf(field));
    const exportStatuses = this.layout.known?.statuses;
    if (!CLAIM_STATUS_FIELDS.includes(field) && !namesClaim(name))
      return orderStatusLookup(this.statusNames, exportStatuses);
    const given = givenTable('--status-name', this.statusNames, ORDER_STATUSES);
    const claimOf = claimStatusLookup(name);
    const meanings = { granted: 'cancelled', refused: 'refused', open: 'sold' } as const;
    return (word) => {
      const claim = claimOf(word);
      return given.get(foldWord(word)) ?? (claim ? meanings[claim] : exportStatuses?.[foldWord(word)]);
    };
  }
}
