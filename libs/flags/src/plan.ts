import { InputError, quote } from '@bestboard/ranking';
import {
  algorithmFingerprint,
  type Choice,
  choiceOf,
  fingerprint,
  type RankingAlgorithms,
  type Split,
  type SplitVariant,
} from './choice.ts';
import type { Flag, Variant } from './document.ts';
import {
  conditionsOf,
  dealt,
  forShoppers,
  forStrangers,
  type Rule,
  rulesOf,
  shareOf,
  stickyField,
} from './rules.ts';

const MAX_MEASURED_VARIANTS = 20;

export interface RuleDescription {
  /** Whom the rule is for, in words. Empty for everyone. */
  conditions: string[];
  /** An invalid variant is shown with the default algorithm, which is what it is served. */
  variants: (SplitVariant & { valid: boolean })[];
}

/** All that can be worked out about a ranking's flag before a request arrives. */
export interface Plan {
  flag: Flag | undefined;
  fallback: Choice;
  /** What unleash-client evaluates, if the flag is on. Each payload is an index into `choices`. */
  evaluated?: { shoppers: Flag; strangers: Flag };
  choices: Choice[];
  rules: RuleDescription[];
  split?: Split;
  problems: string[];
}

export function planFlag(ranking: RankingAlgorithms, flag: Flag | undefined, running?: Split): Plan {
  const fallback = choiceOf(ranking, { name: ranking.defaultAlgorithm });
  if (!flag) return { flag, fallback, choices: [], rules: [], problems: [] };

  const problems = new Set<string>();
  const choices = new Map<Variant, Choice>();
  const rules: RuleDescription[] = [];
  let split: Split | undefined;

  for (const rule of rulesOf(flag)) {
    for (const variant of rule.variants) {
      try {
        if (!choices.has(variant)) choices.set(variant, choiceOf(ranking, variant));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.add(`${error.message}. Its shoppers get ${fallback.variant}.`);
      }
    }
    if (!['default', 'userId', 'sessionId'].includes(rule.stickiness)) {
      problems.add(`Stickiness ${quote(rule.stickiness)} is ignored: a shopper keeps one variant.`);
    }
    const variants = dealt(rule.variants).map((variant) => ({
      name: variant.name,
      share: shareOf(variant, rule.variants),
      algorithm: (choices.get(variant) ?? fallback).algorithm,
      valid: choices.has(variant),
    }));
    rules.push({ conditions: conditionsOf(rule.strategy), variants });
    if (!flag.enabled || variants.length < 2) continue;

    const candidate = splitOf(rule, variants, fallback);
    const obstacle = obstacleToMeasuring(variants, split !== undefined && split.key !== candidate.key);
    if (obstacle) {
      problems.add(`The split of strategy ${rules.length} is served but not measured: ${obstacle}.`);
      continue;
    }
    split ??= running?.key === candidate.key ? running : candidate;
    for (const variant of dealt(rule.variants)) {
      choices.set(variant, { ...(choices.get(variant) ?? fallback), experiment: split });
    }
  }

  const evaluated = flag.enabled ? prepare(flag, [...choices.keys()]) : undefined;
  return { flag, fallback, evaluated, choices: [...choices.values()], rules, split, problems: [...problems] };
}

function obstacleToMeasuring(variants: RuleDescription['variants'], anotherRuns: boolean) {
  if (variants.some((variant) => !variant.valid)) return 'it has an invalid variant';
  if (variants.length > MAX_MEASURED_VARIANTS) return `it has more than ${MAX_MEASURED_VARIANTS} variants`;
  if (new Set(variants.map(({ name }) => name)).size < variants.length) return 'two variants share a name';
  return anotherRuns ? 'a ranking runs one experiment at a time' : undefined;
}

function splitOf(rule: Rule, variants: SplitVariant[], fallback: Choice): Split {
  const usual = algorithmFingerprint(fallback.algorithm);
  const control =
    variants.find(({ name }) => name === 'control') ??
    variants.find(({ name }) => name === fallback.variant) ??
    variants.find(({ algorithm }) => algorithmFingerprint(algorithm) === usual) ??
    variants[0];
  return {
    key: fingerprint([
      rule.seed,
      stickyField(rule.stickiness),
      variants.map(({ name, share, algorithm }) => [name, share, algorithmFingerprint(algorithm)]),
    ]),
    control: control?.name ?? fallback.variant,
    variants: variants.map(({ name, share, algorithm }) => ({ name, share, algorithm })),
  };
}

/** unleash-client does not say which strategy matched, so each payload is swapped for its choice's index. */
function prepare(flag: Flag, valid: Variant[]): Plan['evaluated'] {
  const number = (variants: Variant[]) =>
    variants.map((variant) => ({
      ...variant,
      payload: valid.includes(variant) ? { type: 'number', value: String(valid.indexOf(variant)) } : null,
    }));
  const shoppers = forShoppers({
    ...flag,
    variants: number(flag.variants),
    strategies: flag.strategies.map((strategy) => ({ ...strategy, variants: number(strategy.variants) })),
  });
  return { shoppers, strangers: forStrangers(shoppers) };
}
