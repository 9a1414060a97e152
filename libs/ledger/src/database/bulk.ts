import { type RawBuilder, sql } from 'kysely';

export type Columns<Row> = Record<string, [type: string, read: (row: Row, index: number) => unknown]>;

const NEVER_QUOTED = ['smallint', 'integer', 'bigint', 'float8', 'boolean'];

/** The driver quotes and escapes each element, which for long lists takes longer than the statement does. */
function arrayOf(values: unknown[] | Buffer, type: string): RawBuilder<unknown> {
  if (!Buffer.isBuffer(values) && values.length > 0) {
    // Ids hold no control characters, so a line break can part them.
    if (type === 'id') return sql`string_to_array(${values.join('\n')}, E'\\n')`;
    if (NEVER_QUOTED.includes(type))
      return sql`${`{${values.map((value) => value ?? 'null').join()}}`}::${sql.raw(type)}[]`;
  }
  return sql`${values}::${sql.raw(type === 'id' ? 'text' : type)}[]`;
}

/**
 * Rows as a table named `given`, at one parameter a column: a statement takes only 65,535 of them.
 * The type `id` is text that is neither empty nor null, and has no line break.
 */
export function given<Row>(rows: readonly Row[], columns: Columns<Row>): RawBuilder<unknown> {
  const arrays = Object.values(columns).map(([type, read]) => arrayOf(rows.map(read), type));
  return sql`unnest(${sql.join(arrays)}) as given (${sql.join(Object.keys(columns).map((name) => sql.id(name)))})`;
}

/** For `column = …`. The subquery hides the list from the planner, which would weigh every element. */
export function anyOf<Value extends string | number = string>(
  values: Iterable<Value> | Buffer,
  type: 'id' | 'uuid' | 'bigint' = 'id',
): RawBuilder<Value> {
  const array = arrayOf(Buffer.isBuffer(values) ? values : [...values], type);
  return sql`any((select ${array})::${sql.raw(type === 'id' ? 'text' : type)}[])`;
}

/** A list as PostgreSQL writes it, for a column of `given` whose every value is a list. */
export const listText = (values: readonly number[] | null | undefined) =>
  values ? `{${values.join()}}` : null;
