import { analyse, type VariantResult } from '@bestboard/experiments';
import type { Ledger } from '../ledger.ts';
import { type Experiment, summaryOf } from './experiment.ts';
import { readTotals } from './totals.ts';

export async function reportOnExperiment(ledger: Ledger, experiment: Experiment) {
  const { plan, finalTotals } = experiment;
  const analysis = analyse(finalTotals ?? (await readTotals(ledger, experiment)), plan.control);
  return {
    ...summaryOf(experiment),
    ...analysis,
    variants: plan.variants.map((variant, place) => ({
      ...variant,
      ...(analysis.variants[place] as VariantResult),
    })),
  };
}

export function reportOnNoExperiment(ranking: string) {
  return {
    id: null,
    ranking,
    status: 'none' as const,
    startedAt: null,
    endedAt: null,
    control: null,
    verdict: 'insufficient-data' as const,
    winner: null,
    explanation: `${ranking} has had no experiment. One starts when a running server sees its flag split shoppers between variants.`,
    sampleRatio: { pValue: null, mismatch: false },
    mixedShoppers: 0,
    variants: [],
  };
}
