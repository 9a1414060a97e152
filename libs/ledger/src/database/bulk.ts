import { type RawBuilder, sql } from 'kysely';

type Columns<Row> = Record<string, [type: string, read: (row: Row, index: number) => unknown]>;

/** Rows as a table named `given`, at one parameter a column: a statement takes only 65,535 of them. */
export function given<Row>(rows: readonly Row[], columns: Columns<Row>): RawBuilder<unknown> {
  const arrays = Object.values(columns).map(([type, read]) => sql`${rows.map(read)}::${sql.raw(type)}[]`);
  return sql`unnest(${sql.join(arrays)}) as given (${sql.join(Object.keys(columns).map((name) => sql.id(name)))})`;
}

/** For `column = …`. The subquery hides the list from the planner, which would weigh every element. */
export function anyOf(values: Iterable<string> | Buffer, type: 'text' | 'uuid' = 'text'): RawBuilder<string> {
  const array = sql.raw(`${type}[]`);
  return sql`any((select ${Buffer.isBuffer(values) ? values : [...values]}::${array})::${array})`;
}
