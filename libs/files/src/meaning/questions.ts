import { InputError, quote } from '@bestboard/ranking';
import { flagText } from '../columns/column-names.ts';
import { describePlace, type Place } from '../formats/rows.ts';
import type { ReadValues } from '../values/value-reader.ts';
import type { Judged, Unread } from './suspects.ts';

const MAX_QUESTIONS = 20;
/** Reading on for a while after the first question lets one message ask them all. */
const RECORDS_AFTER_FIRST = 50_000;

/** What only the user can settle about a file. Any question stops the import. */
export class Questions {
  private readonly bySubject = new Map<string, string>();
  private recordsAfterFirst = 0;

  /** Asks about each unread column whose cell could change what the record counts for. */
  aboutUnread(place: Place, { fields }: ReadValues, judged: Judged): void {
    for (const { suspect, cell } of (fields.unread as Unread[] | undefined) ?? []) {
      const { column, topic, flags } = suspect;
      if (this.bySubject.has(column) || !topic.matters(cell, judged, column)) continue;
      const choices = [...flags, `${flagText('--ignore-column', column)} to leave it unread`];
      this.ask(
        column,
        place,
        `the column ${quote(column)} looks like ${topic.what} (${quote(cell)}) but is not read. Pass ${choices.join(', or ')}`,
      );
    }
  }

  aboutStatus(place: Place, field: string, word: unknown, meanings: readonly string[]): void {
    const [first, ...others] = meanings;
    const flag = flagText('--status-name', `${String(word).slice(0, 100)}=${first}`);
    this.ask(
      `status ${quote(word)}`,
      place,
      `the status ${quote(word)} is not understood. Pass ${flag} (or =${others.join(', =')}), or --map ${field}= to leave its column unread`,
    );
  }

  /** Called after each batch, and with no count at the file's end. */
  raise(records = Number.POSITIVE_INFINITY): void {
    if (this.bySubject.size === 0) return;
    this.recordsAfterFirst += records;
    if (this.recordsAfterFirst >= RECORDS_AFTER_FIRST)
      throw new InputError([...this.bySubject.values()].join('\n'));
  }

  /** Each subject is asked about once. */
  ask(subject: string, place: Place, question: string): void {
    if (this.bySubject.has(subject) || this.bySubject.size >= MAX_QUESTIONS) return;
    this.bySubject.set(subject, `${describePlace(place)}: ${question}`);
  }
}
