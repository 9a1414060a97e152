// One thread answers reads and works through large requests, so that work waits here and is done a little at a time.
const TURN_MS = 10;

const waiting: (() => void)[] = [];
let turnEndsAtMs = 0;
let isScheduled = false;

function runTurn(): void {
  turnEndsAtMs = performance.now() + TURN_MS;
  do waiting.shift()?.();
  while (waiting.length > 0 && performance.now() < turnEndsAtMs);
  isScheduled = waiting.length > 0;
  if (isScheduled) setImmediate(runTurn);
}

/** Runs `work` after what is waiting already. However much that is, sockets are served in between. */
export function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    waiting.push(() => {
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      }
    });
    if (!isScheduled) setImmediate(runTurn);
    isScheduled = true;
  });
}

/** `map`, over as many turns as it takes. */
export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  resultOf: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < items.length) {
    await inTurn(() => {
      do results.push(resultOf(items[results.length] as Item));
      while (results.length < items.length && performance.now() < turnEndsAtMs);
    });
  }
  return results;
}
