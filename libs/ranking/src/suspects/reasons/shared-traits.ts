import { sumOf } from '../../collections.ts';
import { type Calendar, DAY_MS, type Span } from '../../time/calendar.ts';
import type { Profile } from '../crowd.ts';
import type { Group, Habits } from '../group.ts';
import { type Ratio, surpriseOf } from '../surprise.ts';
import { TRAIT } from '../traits.ts';
import { findBursts, surpriseOfSearch } from './bursts.ts';
import { asPercent, inWords, type ShareFinding } from './finding.ts';

/** Some of a product's shoppers, beside such shoppers on other products. */
export interface Comparison {
  own: Group;
  usual: Habits;
  /** Such as `users` or `guests who liked or bought`. */
  noun: string;
}

/** A product that sells itself has many times the usual share of likers and buyers, but not this share. */
const HARMLESS_KEEN_SHARE = 0.3;

const wallText = (wallMs: number, length: number) =>
  new Date(wallMs).toISOString().slice(0, length).replace('T', ' ');

const MAX_BURSTS_NAMED = 4;

function describeBursts(spans: readonly Span[], calendar: Calendar): string {
  const describe = ({ fromMs, toMs }: Span) => {
    const [from, to] = [fromMs, toMs - 1].map((ms) => wallText(calendar.toWall(ms), 16));
    return from === to ? `at ${from}` : `from ${from} to ${to}`;
  };
  if (spans.length <= MAX_BURSTS_NAMED) return spans.map(describe).join(' or ');
  return `in ${spans.length} bursts ${describe({ fromMs: (spans[0] as Span).fromMs, toMs: (spans.at(-1) as Span).toMs })}`;
}

function sentence(noun: string, did: string, own: Ratio, usual: Ratio): string {
  return `${inWords(own.hits)} of its ${inWords(own.of)} ${noun} ${did}. On other products, ${asPercent(usual)} did.`;
}

function compareTrait({ own, usual, noun }: Comparison, trait: number, did: string, harmlessShare = 0) {
  const [ownRatio, usualRatio] = [own.withTrait(trait), usual.withTrait(trait)];
  return {
    text: sentence(noun, did, ownRatio, usualRatio),
    surprise: surpriseOf(ownRatio, usualRatio, harmlessShare),
    own: ownRatio,
    usual: usualRatio,
    isAbout: (shopper: Profile) => (shopper.manner & trait) !== 0,
  };
}

/** `days` are the local days over which their other doings were looked for. */
export function findLoners(
  comparison: Comparison,
  days: { firstDay: number; lastDay: number },
): ShareFinding {
  const [from, to] = [days.firstDay, days.lastDay].map((day) => wallText(day * DAY_MS, 10));
  const did = `touched no other product ${from === to ? `on ${from}` : `from ${from} to ${to}`}`;
  return { code: 'nothing-else', ...compareTrait(comparison, TRAIT.alone, did) };
}

export function findTooKeen(comparison: Comparison): ShareFinding {
  return {
    code: 'too-keen',
    ...compareTrait(comparison, TRAIT.keen, 'liked or ordered it', HARMLESS_KEEN_SHARE),
  };
}

/** Shoppers never seen before: those who came in bursts, or else all of them, whichever is odder. */
export function findNewcomers(comparison: Comparison, calendar: Calendar): ShareFinding {
  const { own, usual, noun } = comparison;
  const cameNew = 'came on their first day in the shop';
  const everyOne = {
    code: 'newcomers' as const,
    ...compareTrait(comparison, TRAIT.new, cameNew),
  };
  const spans = findBursts(own, usual);
  if (spans.length === 0) return everyOne;

  const during = (habits: Habits) => ({
    hits: sumOf(spans, (span) => habits.newcomersIn(span).hits),
    of: habits.size,
  });
  const [ownRatio, usualRatio] = [during(own), during(usual)];
  const surprise = surpriseOf(ownRatio, usualRatio) - spans.length * surpriseOfSearch(own);
  if (surprise <= everyOne.surprise) return everyOne;
  return {
    code: 'newcomers',
    text: sentence(noun, `${cameNew}, ${describeBursts(spans, calendar)}`, ownRatio, usualRatio),
    surprise,
    own: ownRatio,
    usual: usualRatio,
    isAbout: (shopper) =>
      everyOne.isAbout(shopper) &&
      spans.some(({ fromMs, toMs }) => fromMs <= shopper.arrivedAtMs && shopper.arrivedAtMs < toMs),
  };
}
