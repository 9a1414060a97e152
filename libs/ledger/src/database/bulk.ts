import { type RawBuilder, sql } from 'kysely';
import { binaryArray } from './binary-array.ts';

export type Columns<Row> = Record<string, [type: string, read: (row: Row, index: number) => unknown]>;

const NEVER_QUOTED = ['smallint', 'integer', 'bigint', 'float8', 'boolean'];

/** The driver quotes and escapes each element, which for long lists takes longer than the statement does. */
function arrayOf(values: unknown[], type: string): RawBuilder<unknown> {
  if (values.length > 0) {
    // Ids hold no control characters, so a line break can part them.
    if (type === 'id') return sql`string_to_array(${values.join('\n')}, E'\\n')`;
    const binary = binaryArray(values, type);
    if (binary) return sql`${binary}::${sql.raw(type)}[]`;
    if (NEVER_QUOTED.includes(type))
      return sql`${`{${values.map((value) => value ?? 'null').join()}}`}::${sql.raw(type)}[]`;
  }
  return sql`${values}::${sql.raw(type === 'id' ? 'text' : type)}[]`;
}

/**
 * Rows as a table named `given`, at one parameter a column: a statement takes only 65,535 of them.
 * The type `id` is text that is neither empty nor null, and has no line break. A `uuid` is 32 hex digits.
 */
export function given<Row>(rows: readonly Row[], columns: Columns<Row>): RawBuilder<unknown> {
  // In a select list, `unnest` hands its rows on. After `from` it would store them first.
  const lists = Object.entries(columns).map(
    ([name, [type, read]]) => sql`unnest(${arrayOf(rows.map(read), type)}) as ${sql.id(name)}`,
  );
  return sql`(select ${sql.join(lists)}) as given`;
}

/** For `column = …`. The subquery hides the list from the planner, which would weigh every element. */
export function anyOf<Value extends string | number = string>(
  values: Iterable<Value>,
  type: 'id' | 'uuid' | 'bigint' = 'id',
): RawBuilder<Value> {
  const array = arrayOf([...values], type);
  return sql`any((select ${array})::${sql.raw(type === 'id' ? 'text' : type)}[])`;
}

/** A list as PostgreSQL writes it, for a column of `given` whose every value is a list. */
export const listText = (values: readonly number[] | null | undefined) =>
  values ? `{${values.join()}}` : null;
