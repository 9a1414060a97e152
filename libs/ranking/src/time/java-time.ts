import { isObject } from '../validation.ts';

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
const padded = (count: number, digits = 2) => String(count).padStart(digits, '0');

/** Jackson's LocalDateTime, which leaves out seconds and nanoseconds that are 0, or its LocalDate. */
function fromList(parts: unknown[]): string | undefined {
  if (![3, 5, 6, 7].includes(parts.length) || !parts.every(isCount)) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, nanos = 0] = parts;
  const date = `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
  return `${date}T${padded(hour)}:${padded(minute)}:${padded(second)}.${padded(nanos, 9)}`;
}

/** An Instant by its getters, as Jackson writes it without its time module, or by its fields, as Gson does. */
function fromInstant({
  epochSecond,
  seconds = epochSecond,
  nano = 0,
  nanos = nano,
}: Record<string, unknown>) {
  return isCount(seconds) && isCount(nanos) ? seconds * 1000 + Math.floor(nanos / 1e6) : undefined;
}

/** Turns the lists and objects that Java writes for a time into what `readInstant` takes. All else stays. */
export function fromJavaTime(value: unknown): unknown {
  if (Array.isArray(value)) return fromList(value) ?? value;
  return (isObject(value) ? fromInstant(value) : undefined) ?? value;
}
