import { z } from 'zod';
import { InputError } from './input-error.ts';

const MAX_QUOTED_CHARS = 60;
const MAX_LISTED_CHOICES = 30;
const SHORT_LIST_ENTRIES = 10;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A user's value for a message: short, and with no character that a terminal would obey. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  const text = typeof value === 'string' ? JSON.stringify(value.slice(0, MAX_QUOTED_CHARS)) : String(value);
  return text.replace(/\p{Cc}/gu, '\uFFFD');
}

export function unknownChoice(field: string, value: unknown, choices: readonly string[]): InputError {
  const listed = choices.slice(0, MAX_LISTED_CHOICES).join(', ') || 'none';
  const more = choices.length > MAX_LISTED_CHOICES ? ', …' : '';
  return new InputError(`unknown ${field} ${quote(value)}; the choices are ${listed}${more}`);
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const { shape } = issue.inst as z.ZodObject;
    return shape && unknownChoice('field', issue.keys[0], Object.keys(shape)).message;
  }
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_value')
    return unknownChoice('value', issue.input, issue.values.map(String)).message;
  if (issue.code === 'invalid_key') return issue.issues[0]?.message;
  if (issue.code === 'invalid_union') return `cannot be ${quote(issue.input)}`;
  if (issue.code === 'invalid_type') return `expected ${issue.expected}, not ${quote(issue.input)}`;
  return undefined;
}

/** Parses `input`, or throws an `InputError` that names the first faulty field. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  // Passing an error map slows zod down, so only a failure pays for it.
  const issues = schema.safeParse(input, { error: describeIssue }).error?.issues ?? [];
  // A misspelt field also shows up as a missing one, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = issue?.path.map((step) => quote(step).replaceAll('"', '')).join('.');
  throw new InputError(`${path ? `${path}: ` : ''}${issue?.message}`);
}

/** A long list is checked only up to its first bad entry: describing every fault in 10 MB takes minutes. */
export function listOf<Entry extends z.ZodType>(entry: Entry, maxEntries: number) {
  const upToFirstFault = (value: unknown) => {
    if (!Array.isArray(value) || value.length <= SHORT_LIST_ENTRIES) return value;
    if (value.length > maxEntries) return value.slice(0, maxEntries + 1);
    const faultAt = value.findIndex((each) => !entry.safeParse(each).success);
    return faultAt < 0 ? value : value.slice(0, faultAt + 1);
  };
  return z.preprocess(upToFirstFault, z.array(entry).max(maxEntries));
}

/** The result of `read`, or the `InputError` it threw: for lists where one bad entry never blocks the others. */
export function orInputError<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
