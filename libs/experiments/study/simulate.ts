import { randomBinomial, randomLcg } from 'd3-random';
import { analyse, NO_SHOPPERS } from '../src/index.ts';

export interface Study {
  /** The first is the control. */
  variants: { share: number; conversion: number }[];
  shoppers: number;
  /** Evenly spaced. An experiment stops at the first look that names a winner. */
  looks: number;
}

export interface StudyResult {
  /** How many experiments each variant won. */
  wins: number[];
  /** How many were called invalid at some look, though their split was fair. */
  everInvalid: number;
}

const even = (...conversions: number[]) =>
  conversions.map((conversion) => ({ share: 1 / conversions.length, conversion }));

export const EXPERIMENTS_PER_STUDY = 1000;

export const STUDIES = {
  'A/A at 2%': { variants: even(0.02, 0.02), shoppers: 40_000, looks: 100 },
  'A/A at 30%': { variants: even(0.3, 0.3), shoppers: 1_000_000, looks: 100 },
  'A/A at 2%, split 95/5': {
    variants: [0.95, 0.05].map((share) => ({ share, conversion: 0.02 })),
    shoppers: 40_000,
    looks: 100,
  },
  'A/A/A/A at 2%': { variants: even(0.02, 0.02, 0.02, 0.02), shoppers: 80_000, looks: 100 },
  '2% against 3%, one look': { variants: even(0.02, 0.03), shoppers: 40_000, looks: 1 },
  '2% against 3%': { variants: even(0.02, 0.03), shoppers: 40_000, looks: 100 },
  '2% against 2.4%': { variants: even(0.02, 0.024), shoppers: 40_000, looks: 100 },
} satisfies Record<string, Study>;

/** Deals simulated shoppers at random, lets them buy at the given rates, and asks the product's own verdict. */
export function runStudy(study: Study, seed = 1): StudyResult {
  const binomial = randomBinomial.source(randomLcg(seed));
  const winners: (string | null)[] = [];
  let everInvalid = 0;

  for (let experiment = 0; experiment < EXPERIMENTS_PER_STUDY; experiment++) {
    const variants = study.variants.map((variant, position) => ({
      ...variant,
      name: String(position),
      totals: { ...NO_SHOPPERS },
      mixed: NO_SHOPPERS,
    }));
    let winner: string | null = null;
    let invalid = false;
    for (let look = 0; look < study.looks && winner === null; look++) {
      let undealt = study.shoppers / study.looks;
      let shareLeft = 1;
      for (const { share, conversion, totals } of variants) {
        const arrivals = binomial(undealt, Math.min(1, share / shareLeft))();
        totals.shoppers += arrivals;
        totals.converted += binomial(arrivals, conversion)();
        undealt -= arrivals;
        shareLeft -= share;
      }
      const analysis = analyse(variants, '0');
      winner = analysis.winner;
      invalid ||= analysis.verdict === 'invalid';
    }
    winners.push(winner);
    if (invalid) everInvalid++;
  }
  const wins = study.variants.map(
    (_, position) => winners.filter((name) => name === String(position)).length,
  );
  return { wins, everInvalid };
}
