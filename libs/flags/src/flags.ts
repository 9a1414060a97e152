import { type Shopper, unknownChoice } from '@bestboard/ranking';
import type { Context } from '@bestboard/runtime';
import { Gauge } from 'prom-client';
import type { Choice, RankingAlgorithms, Split } from './choice.ts';
import { type FlagDocument, flagNameOf } from './document.ts';
import { createEvaluator, type FlagFacets } from './evaluator.ts';
import { type FlagsStatus, followSource } from './follow.ts';
import { type Plan, planFlag, type RuleDescription } from './plan.ts';
import { ensureFlagsFile, fileSource, type UnleashSettings, unleashSource } from './sources.ts';
import { targetingProblems } from './targeting/strategies.ts';
import { flagPageUrl } from './unleash-request.ts';

export interface FlagsOptions {
  rankings: Record<string, RankingAlgorithms>;
  unleash?: UnleashSettings | undefined;
  flagsFile: string;
  backupDir: string;
  context: Context;
}

export interface FlagDescription {
  ranking: string;
  flag: string;
  state: 'on' | 'off' | 'missing';
  /** Served wherever the flag decides nothing. */
  defaultAlgorithm: string;
  /** The flag's strategies in order; the first that admits a request deals its variant. */
  rules: RuleDescription[];
  /** The split that is being measured. */
  experiment: Split | null;
  problems: string[];
  /** The flag's page in Unleash. */
  url: string | null;
}

export interface Flags {
  rankings: string[];
  choose(ranking: string, shopper: Shopper, facets: FlagFacets): Choice;
  describe(ranking: string): FlagDescription;
  status(): FlagsStatus;
  /** The `performance.now()` at which the flags are last known to have been current; -Infinity if never. */
  confirmedAt(): number;
  /** Calls the listener after each change, before a request is served by it. Returns how to stop that. */
  onChange(listener: () => void): () => void;
  close(): Promise<void>;
}

/** Resolves even if the source cannot be read: the last known flags stand in, or else the defaults. */
export async function openFlags(options: FlagsOptions): Promise<Flags> {
  const { rankings, unleash, flagsFile, backupDir, context } = options;
  const ownNames = Object.keys(rankings).map(flagNameOf);
  const source = unleash ? unleashSource(unleash, ownNames) : fileSource(flagsFile, ownNames);
  if (!unleash) await ensureFlagsFile(flagsFile);
  const evaluator = createEvaluator(context.log);
  const plans = new Map<string, Plan>();
  const listeners = new Set<() => void>();

  const apply = (document: FlagDocument) => {
    for (const [ranking, algorithms] of Object.entries(rankings)) {
      const flag = flagNameOf(ranking);
      const before = plans.get(ranking);
      const definition = document.features.find(({ name }) => name === flag);
      const plan = planFlag(algorithms, definition, before?.split);
      if (definition)
        plan.problems.push(...targetingProblems(definition, document, algorithms, context.clock()));
      plans.set(ranking, plan);
      for (const problem of plan.problems) {
        if (!before?.problems.includes(problem)) context.log.warn({ flag }, problem);
      }
    }
    evaluator.load(document, [...plans.values()]);
    for (const listener of listeners) listener();
  };
  apply({ features: [], segments: [] });
  const follower = await followSource(source, backupDir, context, apply);

  const gauge = (name: string, help: string, read: () => number) =>
    new Gauge({
      name,
      help,
      registers: [context.metrics],
      collect() {
        this.set(read());
      },
    });
  gauge('bestboard_flags_reachable', '1 if the last attempt to read the flags worked', () =>
    Number(follower.status().reachable),
  );
  gauge(
    'bestboard_flag_problems',
    'Faults in the ranking flags, such as invalid variants and strategies that never match',
    () => [...plans.values()].reduce((sum, plan) => sum + plan.problems.length, 0),
  );

  const planOf = (ranking: string) => plans.get(ranking) ?? refuseRanking(ranking, rankings);
  return {
    rankings: Object.keys(rankings),
    choose: (ranking, shopper, facets) => evaluator.choose(planOf(ranking), shopper, facets),
    describe(ranking) {
      const { flag, fallback, rules, split, problems } = planOf(ranking);
      return {
        ranking,
        flag: flagNameOf(ranking),
        state: flag ? (flag.enabled ? 'on' : 'off') : 'missing',
        defaultAlgorithm: fallback.variant,
        rules,
        experiment: split ?? null,
        problems,
        url: unleash && flag ? flagPageUrl(unleash.url, flag.project ?? 'default', flag.name) : null,
      };
    },
    status: follower.status,
    confirmedAt: follower.confirmedAt,
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close() {
      await follower.close();
      evaluator.close();
    },
  };
}

export function refuseRanking(ranking: string, rankings: FlagsOptions['rankings']): never {
  throw unknownChoice('ranking', ranking, Object.keys(rankings));
}
