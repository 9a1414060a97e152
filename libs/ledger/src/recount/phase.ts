import type { EventType, Exclusion, Move, Rules } from '@bestboard/ranking';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import type { Tally } from './tally.ts';

/** The facts that a recount looks at: those that match every part given. To look at more would do no harm. */
export interface Concern extends Omit<Exclusion, 'id'> {
  /** That import's facts, and those that stand behind them. */
  importId?: number | undefined;
  moves?: readonly Move[] | undefined;
}

export const concernsType = ({ types }: Concern, ...candidates: EventType[]) =>
  !types || candidates.some((type) => types.includes(type));

/** A bounded piece of a recount. */
export interface Step {
  /** Counts the piece under the writer's lock, and gives the way to store that. A dry run does without both. */
  count?(write: Write, rules: Rules, tally: Tally): Promise<() => Promise<void>>;
  /** Where the phase starts again, if it is interrupted after this step. */
  resumeAt: unknown;
  /** How much of the phase is then done, from 0 to 1. */
  share: number;
}

/** Finds the concerned facts of one store, with no lock held. Each step is carried out before the next is asked for. */
export type Phase = (ledger: Ledger, concern: Concern, resumeAt: unknown) => AsyncGenerator<Step>;
