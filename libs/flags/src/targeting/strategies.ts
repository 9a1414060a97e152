import { quote } from '@bestboard/ranking';
import type { RankingAlgorithms } from '../choice.ts';
import type { Flag, FlagDocument, Strategy } from '../document.ts';
import { conditionsOf } from '../rules.ts';
import { constraintFaults } from './constraints.ts';

/** The kinds of strategy that can admit a request here, and the parameter without which they admit none. */
const NEEDED_PARAMETERS = new Map([
  ['default', undefined],
  ['flexibleRollout', 'rollout'],
  ['gradualRolloutRandom', 'percentage'],
  ['gradualRolloutSessionId', 'percentage'],
  ['gradualRolloutUserId', 'percentage'],
  ['userWithId', 'userIds'],
  ['applicationHostname', 'hostNames'],
]);

/** A rollout of 0% is no fault: it is how one is prepared or paused. */
function kindFault({ name, parameters }: Strategy): string | undefined {
  if (name === 'remoteAddress') return "never matches: bestboard does not know a shopper's address";
  if (!NEEDED_PARAMETERS.has(name)) return `never matches: bestboard has no strategy ${quote(name)}`;
  const needed = NEEDED_PARAMETERS.get(name);
  if (needed === undefined) return undefined;
  const given = String(parameters[needed] ?? '').trim();
  const isUsable = given !== '' && (!name.includes('Rollout') || Number(given) >= 0);
  return isUsable ? undefined : `never matches: its ${needed} is ${quote(given)}`;
}

function parentProblems({ dependencies }: Flag, { features }: FlagDocument): string[] {
  return dependencies.flatMap(({ feature }) => {
    const parent = features.find(({ name }) => name === feature);
    if (parent?.dependencies.length === 0) return [];
    const cause = parent ? 'has a parent of its own' : 'is missing or cannot be read';
    return `The flag never matches: its parent ${quote(feature)} ${cause}.`;
  });
}

/** The parts of a flag's targeting that can never do what they say. Unleash takes them all without a word. */
export function targetingProblems(
  flag: Flag,
  document: FlagDocument,
  ranking: RankingAlgorithms,
  nowMs: number,
): string[] {
  const forEveryoneAt = flag.strategies.findIndex(
    (each) => conditionsOf(each).length === 0 && !kindFault(each),
  );
  const faultsOf = (strategy: Strategy, at: number): string[] => {
    if (forEveryoneAt >= 0 && at > forEveryoneAt)
      return [`is never reached: strategy ${forEveryoneAt + 1} admits everyone`];
    const constraints = [...strategy.constraints];
    for (const id of strategy.segments) {
      const segment = document.segments.find((each) => each.id === id);
      if (!segment) return [`never matches: segment ${id} is missing or cannot be read`];
      constraints.push(...segment.constraints);
    }
    const fault = kindFault(strategy);
    return fault ? [fault] : constraintFaults(constraints, ranking, nowMs);
  };
  return [
    ...parentProblems(flag, document),
    ...flag.strategies.flatMap((strategy, at) =>
      faultsOf(strategy, at).map((fault) => `Strategy ${at + 1} ${fault}.`),
    ),
  ];
}
