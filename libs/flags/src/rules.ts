import type { Constraint, Flag, Strategy, Variant } from './document.ts';

/** A context field of our own: the session id, or the user id of a request that has none. */
export const SESSION_FIRST = 'sessionIdElseUserId';

/** One way through a flag: the strategy that admits a request, and the variants it is then dealt. */
export interface Rule {
  strategy: Strategy;
  variants: Variant[];
  /** With the shopper's id, this decides the variant. */
  seed: string;
  stickiness: string;
}

export function rulesOf(flag: Flag): Rule[] {
  const everyone = { name: 'default', parameters: {}, constraints: [], segments: [], variants: [] };
  const strategies: Strategy[] = flag.strategies.length > 0 ? flag.strategies : [everyone];
  return strategies.map((strategy) => {
    const { groupId, stickiness } = strategy.parameters;
    const hasOwn = dealt(strategy.variants).length > 0;
    const variants = hasOwn ? strategy.variants : flag.variants;
    return {
      strategy,
      variants,
      seed: hasOwn ? String(groupId) : flag.name,
      stickiness: variants[0]?.stickiness || String((hasOwn && stickiness) || 'default'),
    };
  });
}

export function dealt(variants: Variant[]): Variant[] {
  return variants.filter((variant) => variant.weight > 0);
}

export function shareOf(variant: Variant, among: Variant[]): number {
  return variant.weight / among.reduce((sum, { weight }) => sum + weight, 0);
}

export function rolloutPercentOf({ parameters }: Strategy): number {
  return Number(parameters.rollout ?? parameters.percentage ?? 100);
}

export const describeConstraint = ({ contextName, inverted, operator, value, values }: Constraint) =>
  `${contextName} ${inverted ? 'NOT ' : ''}${operator} ${values.join(', ') || (value ?? 'nothing')}`;

/** Whom a strategy admits, in words. Empty for everyone. */
export function conditionsOf(strategy: Strategy): string[] {
  const percent = rolloutPercentOf(strategy);
  return [
    ...(['default', 'flexibleRollout'].includes(strategy.name) ? [] : [`strategy ${strategy.name}`]),
    ...strategy.constraints.map(describeConstraint),
    ...strategy.segments.map((id) => `segment ${id}`),
    ...(percent < 100 ? [`${percent}% of shoppers`] : []),
  ];
}

/** unleash-client draws at random when the sticky field is absent, so stick only to what every shopper has. */
export function stickyField(stickiness: unknown): string {
  return stickiness === 'sessionId' ? SESSION_FIRST : 'default';
}

/** The flag as it is evaluated for a known shopper. */
export function forShoppers(flag: Flag): Flag {
  const stick = (variants: Variant[], inherited?: unknown) =>
    variants.map((variant) => ({ ...variant, stickiness: stickyField(variant.stickiness || inherited) }));
  return {
    ...flag,
    variants: stick(flag.variants),
    strategies: flag.strategies.map((strategy) => ({
      ...strategy,
      // The same answer, without hashing each shopper's id to find it within 100%.
      ...(strategy.name === 'flexibleRollout' &&
        Number(strategy.parameters.rollout) >= 100 && { name: 'default' }),
      parameters: { ...strategy.parameters, stickiness: stickyField(strategy.parameters.stickiness) },
      variants: stick(strategy.variants, strategy.parameters.stickiness),
    })),
  };
}

/** The flag for requests with no shopper: they are in no partial rollout, and a split deals them nothing. */
export function forStrangers(flag: Flag): Flag {
  const undivided = (variants: Variant[]) =>
    dealt(variants).length > 1 ? [{ name: 'undecided', weight: 1 }] : variants;
  return {
    ...flag,
    name: `${flag.name} for strangers`,
    variants: undivided(flag.variants),
    strategies: flag.strategies.map((strategy) => ({
      ...strategy,
      ...(rolloutPercentOf(strategy) < 100 && { name: 'flexibleRollout', parameters: { rollout: 0 } }),
      variants: undivided(strategy.variants),
    })),
  };
}
