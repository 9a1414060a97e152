import { type Comparison, compareConversion, compareMeans, NO_COMPARISON } from './metrics.ts';
import { sumOf, type VariantTotals } from './totals.ts';
import { type Decision, decide } from './verdict.ts';

/** The chance that equal variants are ever told apart, over all looks and all variants. */
export const ALPHA = 0.05;

export interface Metric extends Comparison {
  /** Per shopper. Null with no shoppers. */
  value: number | null;
}

export interface VariantResult {
  name: string;
  shoppers: number;
  converted: number;
  revenue: number;
  views: number;
  conversion: Metric;
  revenuePerShopper: Metric;
  viewsPerShopper: Metric;
}

export interface Analysis extends Decision {
  /** Shoppers who saw two variants. They are in no variant's figures. */
  mixedShoppers: number;
  variants: VariantResult[];
}

export function analyse(variants: VariantTotals[], controlName: string): Analysis {
  const control = variants.find(({ name }) => name === controlName);
  if (!control || variants.length < 2) throw new RangeError('An experiment needs a control and a challenger');
  // Bonferroni's correction: the comparisons with the control share the error between them.
  const alpha = ALPHA / (variants.length - 1);

  const resultOf = ({ name, totals }: VariantTotals): VariantResult => {
    const { shoppers, converted, revenue, views } = totals;
    const metric = (sum: number, comparison: Comparison) => ({
      value: shoppers > 0 ? sum / shoppers : null,
      ...(name === controlName ? NO_COMPARISON : comparison),
    });
    return {
      name,
      shoppers,
      converted,
      revenue,
      views,
      conversion: metric(converted, compareConversion(totals, control.totals, alpha)),
      revenuePerShopper: metric(revenue, compareMeans('revenue', totals, control.totals, alpha)),
      viewsPerShopper: metric(views, compareMeans('views', totals, control.totals, alpha)),
    };
  };

  return {
    ...decide(variants, control, alpha),
    mixedShoppers: sumOf(variants, ({ mixed }) => mixed.shoppers),
    variants: variants.map(resultOf),
  };
}
