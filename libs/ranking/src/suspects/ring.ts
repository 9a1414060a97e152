import { groupBy } from '../collections.ts';
import type { Profile } from './crowd.ts';
import type { Habits } from './group.ts';
import type { Finding, ShareFinding } from './reasons/finding.ts';
import { surpriseOfCount } from './surprise.ts';
import { TRAIT } from './traits.ts';

/** From twice as many as are expected, each is more likely fake than not. */
const MIN_TIMES_EXPECTED = 2;
const MIN_ALIKE = 3;
/** The findings vouch for the oddest lot. Among the many others, one is often somewhat large by chance. */
const MIN_SURPRISE = { ofOddest: 3, ofOthers: 7 };

/** Those whom a finding is not about are honest, and tell how many honest ones it is about. */
function estimateHonest(size: number, findings: readonly ShareFinding[]): number {
  const estimates = findings.map(
    ({ own, usual }) => (size - own.hits + 1) / (1 - usual.hits / (usual.of + 1)),
  );
  return Math.min(size, ...estimates);
}

/**
 * Of the shoppers whom findings are about, those who seem to be the ring. They are sorted by manner, and the new ones
 * also by whether they came in a burst. A lot is taken if it is far larger than the honest shoppers would make it.
 */
export function pickRing(
  shoppers: readonly Profile[],
  usual: Habits,
  shares: readonly ShareFinding[],
  others: readonly Finding[],
): Profile[] {
  const honestCount = estimateHonest(shoppers.length, shares);
  const newcomers = shares.find(({ code }) => code === 'newcomers');
  const usuallyAtThatTime = newcomers
    ? (newcomers.usual.hits + 1) / (usual.withTrait(TRAIT.new).hits + 1)
    : 0;
  const findings = [...shares, ...others];
  const named = shoppers.filter((shopper) => findings.some(({ isAbout }) => isAbout(shopper)));
  const lots = groupBy(named, (shopper) => 2 * shopper.manner + Number(newcomers?.isAbout(shopper) ?? false));
  const oversized = [...lots].flatMap(([lot, alike]) => {
    const [manner, isAtThatTime] = [lot >> 1, lot & 1];
    const byTime = isAtThatTime ? usuallyAtThatTime : manner & TRAIT.new ? 1 - usuallyAtThatTime : 1;
    const expected = (honestCount * byTime * (usual.withManner(manner) + 1)) / (usual.size + 1);
    if (alike.length < Math.max(MIN_ALIKE, MIN_TIMES_EXPECTED * expected)) return [];
    return { alike, surprise: surpriseOfCount(alike.length, expected) };
  });
  return oversized
    .sort((a, b) => b.surprise - a.surprise)
    .filter(
      ({ surprise }, place) => surprise >= (place === 0 ? MIN_SURPRISE.ofOddest : MIN_SURPRISE.ofOthers),
    )
    .flatMap(({ alike }) => alike);
}
