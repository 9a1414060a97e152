export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

export function grouped<Value>(
  values: Iterable<Value>,
  keyOf: (value: Value) => unknown,
): [Value, ...Value[]][] {
  const groups = new Map<unknown, [Value, ...Value[]]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return [...groups.values()];
}

export const sumOf = <Value>(values: Value[], amountOf: (value: Value) => number) =>
  values.reduce((sum, value) => sum + amountOf(value), 0);

export const byText = (a = '', b = '') => Number(a > b) - Number(a < b);

/** A half goes up, also where doubles have it a hair below. */
export const rounded = (value: number) => Math.round(value * (1 + 2e-15));
