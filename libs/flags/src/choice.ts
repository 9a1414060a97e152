import { createHash } from 'node:crypto';
import {
  type Algorithm,
  algorithmSchema,
  InputError,
  quote,
  type Signal,
  signalsOf,
} from '@bestboard/ranking';
import { type Variant, validateJson } from './document.ts';

export interface RankingAlgorithms {
  algorithms: Record<string, Algorithm>;
  defaultAlgorithm: string;
  trend?: boolean;
}

export interface SplitVariant {
  name: string;
  /** Between 0 and 1. */
  share: number;
  algorithm: Algorithm;
}

/** A split that is being measured. One object stands for it for as long as it runs unchanged. */
export interface Split {
  /** Changes with the variants, their shares, their algorithms or the way shoppers are dealt to them. */
  key: string;
  control: string;
  variants: SplitVariant[];
}

/** What one request is served. */
export interface Choice {
  variant: string;
  algorithm: Algorithm;
  /** The same for equal variant and algorithm, and different otherwise: safe as a cache key. */
  key: string;
  /** Only for a shopper who takes part in a running split. */
  experiment?: Split;
}

const VARIANT_NAME = /^[^\p{C}]{1,100}$/u;

export function fingerprint(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

const ALWAYS_PRINTED: Signal[] = ['views', 'carts', 'likes', 'orders', 'units', 'revenue', 'logRevenue'];

/** Experiments are stored under it. So a further signal shows only where it is weighed, or all would start afresh. */
export function algorithmFingerprint({ weights, halfLifeHours }: Algorithm): string {
  const further = signalsOf(weights).filter((signal) => !ALWAYS_PRINTED.includes(signal));
  const usual = ALWAYS_PRINTED.map((signal) => weights[signal] ?? 0);
  return fingerprint([usual, halfLifeHours, ...further.map((signal) => [signal, weights[signal]])]);
}

export function namedAlgorithm({ algorithms }: RankingAlgorithms, name: string): Algorithm | undefined {
  return Object.hasOwn(algorithms, name) ? algorithms[name] : undefined;
}

/** What a variant stands for. Throws an `InputError` that says why if it stands for nothing. */
export function choiceOf(
  ranking: RankingAlgorithms,
  { name, payload }: Pick<Variant, 'name' | 'payload'>,
): Choice {
  const label = `variant ${quote(name)}`;
  if (!VARIANT_NAME.test(name)) {
    throw new InputError(`The name of ${label} must be 1 to 100 printable characters`);
  }
  const named = namedAlgorithm(ranking, name);
  const algorithm =
    payload && (payload.type === 'json' || !named)
      ? validateJson(payload.value, algorithmSchema, `The payload of ${label}`)
      : named;
  if (!algorithm) {
    const names = Object.keys(ranking.algorithms).join(', ');
    throw new InputError(`The ${label} has no weights payload and is none of the algorithms ${names}`);
  }
  return { variant: name, algorithm, key: `${name}:${algorithmFingerprint(algorithm)}` };
}
