import { type Algorithm, InputError } from '@bestboard/ranking';
import { choiceOf, namedAlgorithm, type RankingAlgorithms } from '../choice.ts';
import { type Flag, flagNameOf, type Strategy, type Variant } from '../document.ts';
import { refuseRanking } from '../flags.ts';
import { dealt } from '../rules.ts';
import { fileStore } from './file-store.ts';
import { type UnleashAdminSettings, unleashStore } from './unleash-store.ts';

export interface FlagAdminOptions {
  rankings: Record<string, RankingAlgorithms>;
  /** Without it, the flags file is changed. */
  unleash?: UnleashAdminSettings | undefined;
  flagsFile: string;
}

export interface Share {
  name: string;
  /** In steps of 0.1. The shares of a split total 100. */
  percent: number;
  /** Needed unless `name` is one of the ranking's algorithms, or the flag has weights for it already. */
  algorithm?: Algorithm | undefined;
}

/** Unleash's variant weights total 1000. */
const WEIGHT_PER_PERCENT = 10;

const storeOf = ({ unleash, flagsFile }: FlagAdminOptions) =>
  unleash ? unleashStore(unleash) : fileStore(flagsFile);

const algorithmsOf = ({ rankings }: FlagAdminOptions, ranking: string) =>
  (Object.hasOwn(rankings, ranking) && rankings[ranking]) || refuseRanking(ranking, rankings);

/** Makes the flags that are missing, switched off, and returns their names. */
export async function createFlags(options: FlagAdminOptions): Promise<string[]> {
  const store = storeOf(options);
  const created: string[] = [];
  for (const [ranking, algorithms] of Object.entries(options.rankings)) {
    const flag = newFlag(ranking, algorithms);
    if (await store.create(flag)) created.push(flag.name);
  }
  return created;
}

/**
 * Sets the variants and switches the flag on. They go to the strategy that holds a split, or else to
 * the last one; its targeting and the other strategies stay as they are.
 */
export async function setSplit(options: FlagAdminOptions, ranking: string, shares: Share[]): Promise<void> {
  const algorithms = algorithmsOf(options, ranking);
  checkShares(shares);
  const store = storeOf(options);
  const flag = newFlag(ranking, algorithms);
  await store.create(flag);
  const strategies = await store.strategies(flag.name);
  const strategy =
    strategies.find(({ variants }) => dealt(variants).length > 1) ??
    strategies.at(-1) ??
    forEveryone(flag.name, []);
  const variants = variantsOf(algorithms, shares, strategy.variants);
  await store.putStrategy(flag.name, Math.max(0, strategies.indexOf(strategy)), { ...strategy, variants });
  await store.setEnabled(flag.name, true);
}

/** The kill switch: everyone gets the default algorithm. */
export async function switchOff(options: FlagAdminOptions, ranking: string): Promise<void> {
  const flag = newFlag(ranking, algorithmsOf(options, ranking));
  const store = storeOf(options);
  if (!(await store.create(flag))) await store.setEnabled(flag.name, false);
}

function checkShares(shares: Share[]): void {
  for (const { name, percent } of shares) {
    if (!(percent >= 0 && percent <= 100) || Number(percent.toFixed(1)) !== percent) {
      throw new InputError(`The share of ${name} must be a percentage with at most one decimal`);
    }
    if (shares.filter((share) => share.name === name).length > 1) {
      throw new InputError(`${name} is given twice`);
    }
  }
  const total = Number(shares.reduce((sum, { percent }) => sum + percent, 0).toFixed(1));
  if (total !== 100) throw new InputError(`The shares must total 100, not ${total}`);
}

function variantsOf(ranking: RankingAlgorithms, shares: Share[], existing: Variant[]): Variant[] {
  // By name, as Unleash keeps them: the order decides who gets which.
  const sorted = shares.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
  const remainder = sorted.findIndex(({ percent }) => percent > 0);
  return sorted.map(({ name, percent, algorithm }, position) => {
    const kept = namedAlgorithm(ranking, name) ? undefined : existing.find((old) => old.name === name);
    const payload = algorithm ? { type: 'json', value: JSON.stringify(algorithm) } : kept?.payload;
    choiceOf(ranking, { name, payload });
    return {
      name,
      weight: Math.round(percent * WEIGHT_PER_PERCENT),
      // Unleash wants one variable weight, and evens out all that are.
      weightType: position === remainder ? 'variable' : 'fix',
      stickiness: existing[0]?.stickiness ?? 'default',
      ...(payload && { payload }),
    };
  });
}

function forEveryone(flag: string, variants: Variant[]): Strategy {
  const parameters = { rollout: '100', stickiness: 'default', groupId: flag };
  return { name: 'flexibleRollout', parameters, constraints: [], segments: [], variants };
}

function newFlag(ranking: string, algorithms: RankingAlgorithms): Flag {
  const name = flagNameOf(ranking);
  const variants = variantsOf(algorithms, [{ name: algorithms.defaultAlgorithm, percent: 100 }], []);
  const names = Object.keys(algorithms.algorithms).join(', ');
  return {
    name,
    description: `Picks the algorithm of ${ranking}. A variant is one of ${names}, or has a weights payload.`,
    enabled: false,
    strategies: [forEveryone(name, variants)],
    variants: [],
    dependencies: [],
  };
}
