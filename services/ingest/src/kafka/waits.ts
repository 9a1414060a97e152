/** Stops waiting at the signal, and throws its reason. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** For last steps that are worth a short wait, and can be done without. */
export function tryFor(limitMs: number, work: Promise<unknown>): Promise<unknown> {
  return unlessAborted(work, AbortSignal.timeout(limitMs)).catch(() => {});
}
