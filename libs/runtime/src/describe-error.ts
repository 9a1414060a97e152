/** An error's message alone. Drivers attach statements and rows to errors, which must stay out of logs. */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
