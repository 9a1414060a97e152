/** Where a row starts. `entry` numbers the members of a JSON array, which may all be on one line. */
export interface Place {
  line: number;
  entry?: number;
}

/** A row that cannot be read at all. */
export interface BadRow extends Place {
  problem: string;
}

/** A row of a table. Only a workbook has cells other than text. */
export interface TableRow extends Place {
  cells: (string | number | boolean | Date)[];
}

export interface JsonRow extends Place {
  value: unknown;
}

/** Rows travel in batches, since awaiting each one would cost more than reading it. */
export type Batches<Row> = AsyncIterable<(Row | BadRow)[]>;

export function describePlace({ line, entry }: Place): string {
  return entry === undefined ? `line ${line}` : `line ${line}, entry ${entry}`;
}
