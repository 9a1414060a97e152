import type { Shopper } from '@bestboard/ranking';
import { type RawBuilder, sql } from 'kysely';

/** The four arrays of a row of `experiment_exposures` or `experiment_activity`. */
export function entryArrays<Entry extends Shopper>(
  entries: readonly Entry[],
  timeMsOf: (entry: Entry) => number,
  numberOf: (entry: Entry) => number,
): RawBuilder<unknown> {
  // Ids hold no control characters, so a line break can part them: far cheaper than quoting each.
  const ids = (field: keyof Shopper) =>
    sql`(string_to_array(${`${entries.map((entry) => entry[field]).join('\n')}\n`}, E'\\n', ''))[1:${entries.length}]`;
  const numbers = (read: (entry: Entry) => number) => `{${entries.map(read).join()}}`;
  return sql`${ids('userId')}, ${ids('sessionId')}, ${numbers(timeMsOf)}::bigint[], ${numbers(numberOf)}::smallint[]`;
}
