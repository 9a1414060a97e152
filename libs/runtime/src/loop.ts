import { describeError } from './describe-error.ts';
import type { Logger } from './logger.ts';

export interface Loop {
  /** Runs the step again as soon as the current one ends, without waiting out the interval. */
  wake(): void;
  /** Resolves once the current step has ended. */
  stop(): Promise<void>;
}

const RETRY_MS = 250;

/**
 * Runs `step` now and then after each pause of `interval` milliseconds, never twice at once. A failure is logged once per
 * outage and retried, so that no error ends background work for good.
 */
export function startLoop(
  name: string,
  interval: number | (() => number),
  log: Logger,
  step: () => Promise<void>,
): Loop {
  let stopped = false;
  let woken = false;
  let endPause: (() => void) | undefined;

  const pause = (ms: number) =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, ms);
      endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });

  let lastFailure: string | undefined;
  const run = async () => {
    while (!stopped) {
      woken = false;
      try {
        await step();
        if (lastFailure) log.info({ job: name }, `${name} works again`);
        lastFailure = undefined;
      } catch (error) {
        const cause = describeError(error);
        if (cause !== lastFailure && !stopped) log.warn({ job: name, cause }, `${name} failed; retrying`);
        lastFailure = cause;
      }
      if (stopped) return;
      const intervalMs = typeof interval === 'number' ? interval : interval();
      if (lastFailure) await pause(Math.max(RETRY_MS, intervalMs));
      else if (!woken) await pause(intervalMs);
    }
  };
  const finished = Promise.resolve().then(run);

  return {
    wake() {
      woken = true;
      if (!lastFailure) endPause?.();
    },
    stop() {
      stopped = true;
      endPause?.();
      return finished;
    },
  };
}
