import pRetry from 'p-retry';

const PATIENCE_MS = 120_000;
const PAUSE_MS = 50;

/** A broken promise of the product's. Unlike an outage, it is not waited out. */
export class Violation extends Error {}

/** Tries until it works, as a shop's own client would. */
export function patiently<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return pRetry(
    // p-retry would take fetch's other TypeErrors, such as a reply cut short, for bugs.
    () =>
      attempt().catch((error) =>
        Promise.reject(error instanceof TypeError ? new Error(error.message) : error),
      ),
    {
      retries: Number.POSITIVE_INFINITY,
      maxRetryTime: PATIENCE_MS,
      minTimeout: PAUSE_MS,
      factor: 1,
      shouldRetry: ({ error }) => !(error instanceof Violation),
    },
  );
}

export function waitUntil(what: string, isTrue: () => Promise<boolean> | boolean): Promise<void> {
  return patiently(async () => {
    if (!(await isTrue())) throw new Error(`waited in vain until ${what}`);
  });
}
