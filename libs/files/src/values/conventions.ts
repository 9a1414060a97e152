/** What a value means under each convention that fits it: `1,234` is 1234 under "." and 1.234 under ",". */
export type Readings<Convention extends string, Value> = Partial<Record<Convention, Value>>;

/** The different meanings that are left when only some conventions are allowed. */
export function meanings<Convention extends string, Value>(
  readings: Readings<Convention, Value>,
  allowed: readonly Convention[],
): Value[] {
  const values: Value[] = [];
  for (const convention of allowed) {
    const value = readings[convention];
    if (value !== undefined && !values.includes(value)) values.push(value);
  }
  return values;
}

/** Which conventions the values of each column rule out, as `13/01/2026` rules out month first. */
export class Evidence<Convention extends string> {
  private readonly ruledOut = new Map<string, Set<Convention>>();

  constructor(private readonly conventions: readonly Convention[]) {}

  add(file: number, field: string, readings: Readings<Convention, unknown>): void {
    const unfit = this.conventions.filter((convention) => readings[convention] === undefined);
    if (unfit.length === 0 || unfit.length === this.conventions.length) return;
    for (const scope of scopes(file, field)) {
      const ruledOut = this.ruledOut.get(scope) ?? new Set();
      for (const convention of unfit) ruledOut.add(convention);
      this.ruledOut.set(scope, ruledOut);
    }
  }

  /** A value's one meaning by the nearest evidence. Undefined if there is none, or it contradicts itself. */
  settle<Value>(file: number, field: string, readings: Readings<Convention, Value>): Value | undefined {
    for (const scope of scopes(file, field)) {
      const ruledOut = this.ruledOut.get(scope);
      const left = meanings(
        readings,
        this.conventions.filter((convention) => !ruledOut?.has(convention)),
      );
      if (left.length <= 1) return left[0];
    }
    return undefined;
  }
}

/** The column itself, then the rest of its file, then all files. */
function scopes(file: number, field: string): string[] {
  return [`${file}:${field}`, `${file}`, 'all'];
}
