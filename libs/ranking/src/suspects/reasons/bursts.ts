import type { Span } from '../../time/calendar.ts';
import type { Group, Habits } from '../group.ts';
import { ODDS_ALLOWED, surpriseOf } from '../surprise.ts';
import { MIN_SURPRISE_OF_REASON } from './finding.ts';

/** A run ends once it has fallen this many shoppers behind its best, so that two bursts are not taken for one. */
const MAX_SETBACK = 10;

/** Some stretch of any product's time looks odd by chance, the more so the more shoppers it has. */
export const surpriseOfSearch = (own: Group) => Math.log(own.size);

/**
 * The stretches of time in which a product's newcomers far outrun their pace elsewhere in the shop. It is Page's
 * cumulative sum: each newcomer adds 1, and the wait for them takes off those that an honest product might have had.
 */
export function findBursts(own: Group, usual: Habits): Span[] {
  const timesMs = own.newcomerTimesMs;
  const runs: Span[] = [];
  let [run, lead, bestLead]: [Span | undefined, number, number] = [undefined, 0, 0];
  for (const [at, atMs] of timesMs.entries()) {
    const waited = usual.newcomersIn({ fromMs: (timesMs[at - 1] ?? atMs) + 1, toMs: atMs + 1 });
    lead -= (ODDS_ALLOWED * own.size * waited.hits) / waited.of;
    if (!run || lead < Math.max(0, bestLead - MAX_SETBACK)) {
      run = { fromMs: atMs, toMs: atMs + 1 };
      runs.push(run);
      [lead, bestLead] = [0, 0];
    }
    if (++lead < bestLead) continue;
    bestLead = lead;
    run.toMs = atMs + 1;
  }
  const least = MIN_SURPRISE_OF_REASON + surpriseOfSearch(own);
  return runs.filter((span) => surpriseOf(own.newcomersIn(span), usual.newcomersIn(span)) >= least);
}
