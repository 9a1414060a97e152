import { type Conversions, compareConversion, MIN_EXPECTED_BUYERS, MIN_SHOPPERS } from './metrics.ts';
import { checkSampleRatio, type SampleRatio } from './sample-ratio.ts';
import { sumOf, type VariantTotals } from './totals.ts';

export const VERDICTS = ['insufficient-data', 'no-difference-yet', 'winner', 'invalid'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Decision {
  verdict: Verdict;
  winner: string | null;
  explanation: string;
  sampleRatio: SampleRatio;
}

interface Group extends Conversions {
  name: string;
  share: number;
}

const percent = (share: number) => `${Number((share * 100).toPrecision(3))}%`;
const rateOf = ({ converted, shoppers }: Conversions) => converted / shoppers;
const listFormat = new Intl.ListFormat('en');
const list = (items: string[]) => listFormat.format(items);

const apart = ({ name, share, totals }: VariantTotals): Group => ({ name, share, ...totals });

/**
 * Setting aside those who saw two variants is not neutral: guests log in to buy, and a small variant loses
 * nearly all of them while a large one keeps most. The variant that a shopper saw first is purely random.
 */
const asFirstDealt = ({ name, share, totals, mixed }: VariantTotals): Group => ({
  name,
  share,
  shoppers: totals.shoppers + mixed.shoppers,
  converted: totals.converted + mixed.converted,
});

/** `alpha` is the error allowed to each comparison with the control. */
export function decide(variants: VariantTotals[], control: VariantTotals, alpha: number): Decision {
  const dealt = variants.map(asFirstDealt);
  const sampleRatio = checkSampleRatio(dealt);
  const decision = (verdict: Verdict, explanation: string, winner: string | null = null) => ({
    verdict,
    winner,
    explanation,
    sampleRatio,
  });
  if (sampleRatio.mismatch) return decision('invalid', explainMismatch(dealt));

  const challengers = variants.filter((variant) => variant !== control);
  const differences = (variant: VariantTotals) =>
    [apart, asFirstDealt].map((view) => compareConversion(view(variant), view(control), alpha).difference);
  const better = challengers.filter((variant) => differences(variant).every((gap) => gap && gap.low > 0));
  const worse = challengers.filter((variant) => differences(variant).every((gap) => gap && gap.high < 0));
  const byRate = (a: VariantTotals, b: VariantTotals) => rateOf(b.totals) - rateOf(a.totals);
  const rate = ({ totals }: VariantTotals) => percent(rateOf(totals));

  const [best, ...alsoBetter] = better.sort(byRate);
  if (best) {
    const others = list(alsoBetter.map(({ name }) => name));
    const caveat = others && ` The control is also beaten by ${others}, which may be as good.`;
    const sentence = `${best.name} wins: ${rate(best)} of its shoppers bought, against ${rate(control)} with ${control.name}, a gap too large to be chance.`;
    return decision('winner', sentence + caveat, best.name);
  }
  if (worse.length === challengers.length) {
    const others = list(worse.map((variant) => `${rate(variant)} with ${variant.name}`));
    const sentence = `The control, ${control.name}, wins: ${rate(control)} of its shoppers bought, against ${others}, a gap too large to be chance.`;
    return decision('winner', sentence, control.name);
  }
  if (challengers.every((variant) => differences(variant).includes(null))) {
    const sentence = `It is too early to tell: each variant needs at least ${MIN_SHOPPERS} shoppers, and enough of them to expect ${MIN_EXPECTED_BUYERS} buyers.`;
    return decision('insufficient-data', sentence);
  }
  const losers = list(worse.map(({ name }) => name));
  const sentence = `No variant has been shown to convert better than ${control.name}`;
  const reason = losers ? `, and shoppers buy less with ${losers}.` : ': the gaps so far could be chance.';
  return decision('no-difference-yet', sentence + reason);
}

function explainMismatch(groups: Group[]): string {
  const total = sumOf(groups, ({ shoppers }) => shoppers);
  const shares = groups.map(
    ({ name, shoppers, share }) => `${name} got ${percent(shoppers / total)} instead of ${percent(share)}`,
  );
  return `The result cannot be trusted, because shoppers were not split as the flag says: ${list(shares)}. Look for a cache in front of the API, or for ids that change.`;
}
