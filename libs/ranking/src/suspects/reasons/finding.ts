import type { Profile } from '../crowd.ts';
import type { Ratio } from '../surprise.ts';

/** Programs may rely on these. The sentences beside them may change. */
export const REASON_CODES = [
  'few-shoppers',
  'nothing-else',
  'newcomers',
  'too-keen',
  'soon-cancelled',
] as const;

export interface Reason {
  code: (typeof REASON_CODES)[number];
  text: string;
}

/** Something unusual about a product's shoppers. */
export interface Finding extends Reason {
  surprise: number;
  isAbout(shopper: Profile): boolean;
}

/** A finding that too many shoppers have something in common. */
export interface ShareFinding extends Finding {
  own: Ratio;
  usual: Ratio;
}

/** Less is not worth a sentence: about one chance in 150. */
export const MIN_SURPRISE_OF_REASON = 5;

export const { format: inWords } = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export function asPercent({ hits, of }: Ratio): string {
  const percent = (100 * hits) / of;
  return `${percent > 0 && (percent < 1 || percent > 99) ? Number(percent.toFixed(1)) : Math.round(percent)}%`;
}
