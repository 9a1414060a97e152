// An exclusion, its lifting, an undo and a variant's merge are one operation: the rules or the catalogue change at
// once, and a recount then counts the facts concerned again and logs the difference.
//
// - Every fact records how it is counted, and a step changes that together with the log. So a step may be repeated.
// - Ingest goes by the new rules from the start, and a step takes in what has arrived since its facts were found.
// - Recounts run one at a time, in order, so nothing else changes how a stored view is counted.
import type { Rules } from '@bestboard/ranking';
import type { Ledger } from '../ledger.ts';
import { rehearse } from '../log/write.ts';
import { recountJournal } from './journal.ts';
import { recountLikes } from './likes.ts';
import { recountOrders } from './orders.ts';
import type { Concern, Phase, Step } from './phase.ts';
import { moveRemainder } from './remainder.ts';
import { Tally } from './tally.ts';

/** Each with its part of the progress. */
const PHASES: [Phase, number][] = [
  [recountOrders, 0.15],
  [recountLikes, 0.1],
  [recountJournal, 0.7],
  [moveRemainder, 0.05],
];

export interface Place {
  phase: number;
  resumeAt?: unknown;
}

export async function* stepsOf(
  ledger: Ledger,
  concern: Concern,
  from: Place = { phase: 0 },
): AsyncGenerator<{ count: Step['count']; place: Place; progress: number }> {
  let progressBefore = 0;
  for (const [phase, [run, part]] of PHASES.entries()) {
    if (phase >= from.phase) {
      for await (const { count, resumeAt, share } of run(
        ledger,
        concern,
        phase === from.phase ? from.resumeAt : undefined,
      ))
        yield { count, place: { phase, resumeAt }, progress: progressBefore + share * part };
    }
    progressBefore += part;
  }
}

/** What a recount under these rules would change. */
export async function rehearseRecount(
  ledger: Ledger,
  concern: Concern,
  rules: Rules,
  signal?: AbortSignal,
): Promise<Tally> {
  const tally = new Tally();
  for await (const { count } of stepsOf(ledger, concern)) {
    signal?.throwIfAborted();
    if (count) await rehearse(ledger, (current) => count(current, rules, tally));
  }
  return tally;
}
