import { sumOf } from '../collections.ts';
import type { Signal } from '../signals.ts';
import type { Calendar } from '../time/calendar.ts';
import type { Crowd, Profile } from './crowd.ts';
import { Group } from './group.ts';
import { findHeavyShoppers } from './reasons/few-shoppers.ts';
import { type Finding, inWords, MIN_SURPRISE_OF_REASON, type Reason } from './reasons/finding.ts';
import { findLoners, findNewcomers, findTooKeen } from './reasons/shared-traits.ts';
import { findSoonCancelled } from './reasons/soon-cancelled.ts';
import { pickRing } from './ring.ts';
import { MOST_SURPRISE_EACH } from './surprise.ts';
import { isIn, type Segment, type Usual } from './usual.ts';

/** What the products of one board are judged by. */
export interface Standard {
  usual: Usual;
  /** Those that raise a score. */
  signals: readonly Signal[];
  calendar: Calendar;
  /** The local days over which shoppers' other doings were looked for. */
  days: { firstDay: number; lastDay: number };
}

export interface Verdict {
  /** The weightiest first. */
  reasons: Reason[];
  ring: Profile[];
  /** The ring's part of the score. */
  share: number;
  /** What suspects are ordered by. */
  suspicion: number;
}

/** About one chance in 160,000, since a thousand products are each tested in several ways. */
const MIN_SURPRISE = 12;
/** Shoppers who made less of a score than this did not put the product where it is. */
const MIN_SHARE = 0.1;
/** A handful who come together are friends who were sent a link. */
const MIN_ACCOUNTS = 8;
const MIN_CANCELS_OF_ONE = 3;

const isTelling = ({ surprise }: Finding) => surprise >= MIN_SURPRISE_OF_REASON;
const surpriseOfAll = (findings: readonly Finding[]) => sumOf(findings, ({ surprise }) => surprise);

function shareOf({ points, sampledShare }: Crowd, shoppers: readonly Profile[]): number {
  return points > 0 ? Math.min(1, sumOf(shoppers, (shopper) => shopper.points) / sampledShare / points) : 0;
}

function judgeSegment(crowd: Crowd, segment: Segment, cancels: Finding[], standard: Standard) {
  const shoppers = crowd.shoppers.filter((shopper) => isIn(segment, shopper));
  const usual = shoppers.length > 0 && standard.usual.habitsBeside(crowd.productId, segment);
  if (!usual)
    return {
      findings: [],
      ring: cancels.length > 0 ? shoppers.filter((each) => each.soonCancelled > 0) : [],
    };
  const noun = `${segment.kind === 'user' ? 'users' : 'guests'}${segment.onlyKeen ? ' who liked or ordered it' : ''}`;
  const comparison = { own: new Group(shoppers), usual, noun };
  const findings = [
    findLoners(comparison, standard.days),
    findNewcomers(comparison, standard.calendar),
    findTooKeen(comparison),
  ].filter(isTelling);
  const ring = findings.length + cancels.length > 0 ? pickRing(shoppers, usual, findings, cancels) : [];
  return { findings: ring.length > 0 ? findings : [], ring };
}

/** Many accounts that each do little. A ring of buyers may show among a product's buyers, and be lost among its viewers. */
function judgeMany(crowd: Crowd, standard: Standard) {
  const cancels = findSoonCancelled(crowd, standard.usual).filter(isTelling);
  const byKind = (['user', 'session'] as const).map((kind) => {
    const all = judgeSegment(crowd, { kind, onlyKeen: false }, cancels, standard);
    const keen = judgeSegment(crowd, { kind, onlyKeen: true }, cancels, standard);
    return surpriseOfAll(keen.findings) > surpriseOfAll(all.findings) ? keen : all;
  });
  const serial = crowd.shoppers.filter(
    (each) => cancels.length > 0 && each.soonCancelled >= MIN_CANCELS_OF_ONE,
  );
  const ring = [...new Set([...byKind.flatMap((each) => each.ring), ...serial])];
  const matters = ring.length >= MIN_ACCOUNTS * crowd.sampledShare && shareOf(crowd, ring) >= MIN_SHARE;
  // Cancelled orders have left the score, but they held it up until then.
  if (cancels.length === 0 && !matters) return { findings: [], ring: [], surprise: 0 };
  const findings = [...byKind.flatMap((each) => each.findings), ...cancels];
  // The findings overlap, so their sum says too much of a small ring.
  const most = MOST_SURPRISE_EACH * Math.max(ring.length, cancels.length * crowd.soonCancelled);
  return { findings, ring, surprise: Math.min(surpriseOfAll(findings), most) };
}

/** A few accounts that each do much. */
function judgeFew(crowd: Crowd, { signals, usual }: Standard) {
  const [worst] = findHeavyShoppers(crowd, signals, usual)
    .filter(
      (finding) => isTelling(finding) && shareOf(crowd, crowd.shoppers.filter(finding.isAbout)) >= MIN_SHARE,
    )
    .sort((a, b) => b.surprise - a.surprise);
  if (!worst) return { findings: [], ring: [], surprise: 0 };
  return { findings: [worst], ring: crowd.shoppers.filter(worst.isAbout), surprise: worst.surprise };
}

/** Gives nothing for a product whose shoppers are much like those of the others. */
export function judgeCrowd(crowd: Crowd, standard: Standard): Verdict | undefined {
  const parts = [judgeMany(crowd, standard), judgeFew(crowd, standard)];
  const surprise = sumOf(parts, (part) => part.surprise);
  if (surprise < MIN_SURPRISE) return undefined;
  const ring = [...new Set(parts.flatMap((part) => part.ring))];
  const share = shareOf(crowd, ring);
  const cancelledShare = sumOf(ring, (each) => each.soonCancelled) / crowd.sampledShare / (crowd.orders || 1);
  const inSample =
    crowd.sampledShare < 1 ? `In a sample of ${inWords(crowd.shoppers.length)} shoppers: ` : '';
  return {
    reasons: parts
      .flatMap((part): Finding[] => part.findings)
      .sort((a, b) => b.surprise - a.surprise)
      .map(({ code, text }) => ({ code, text: code === 'soon-cancelled' ? text : inSample + text })),
    ring: ring.sort((a, b) => b.points - a.points || a.key - b.key),
    share,
    // On a large product even a small oddity is certain, so how much of it is odd matters more than how surely.
    suspicion: Math.max(share, cancelledShare) * Math.sqrt(surprise),
  };
}
