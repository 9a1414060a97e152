import type { ScorePart, ScoreShares, Suspect, SuspectList } from '@bestboard/api';
import { signalsOf } from '@bestboard/ranking';
import { formatNumber, shortNameOf } from './board.ts';
import { countOf } from './format.ts';
import { formatTable, printable } from './table.ts';

const IDS_SHOWN = 3;

const formatShare = (share: number) => `${(100 * share).toFixed(1)}%`;

/** An id as a POSIX shell takes it for one word, whatever it holds. */
const asShellWord = (id: string) => (/^[\w.:/@+-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`);

const nameOf = ({ productId, product }: Pick<Suspect, 'productId' | 'product'>) =>
  `${productId} ${shortNameOf(product)}`.trim();

function linesOf(suspect: Suspect, place: number): string[] {
  const { rank, reasons, share, shoppers, sampled } = suspect;
  const ids = shoppers.slice(0, IDS_SHOWN).join(', ') + (shoppers.length > IDS_SHOWN ? ', …' : '');
  const who = sampled
    ? `${countOf(shoppers.length, 'shopper')} and more like them`
    : countOf(shoppers.length, 'shopper');
  return [
    `${place + 1}. ${nameOf(suspect)} (${rank === null ? 'not near the top' : `rank ${rank}`})`,
    ...reasons.map(({ text }) => `   - ${text}`),
    `   Suspected: ${who}, with ${formatShare(share)} of its score: ${ids}`,
    '',
  ];
}

export function formatSuspects({ list, total, judged }: SuspectList, isDemo: boolean): string {
  const [first] = list;
  if (!first) return `No suspect among ${countOf(judged, 'product')}.`;
  return [
    ...list.flatMap(linesOf),
    `${countOf(total, 'suspect')} among ${countOf(judged, 'product')}. An advert can look the same, so check before you exclude.`,
    `To save a suspect's shoppers, add to this command: --ids ${asShellWord(first.productId)} > ring.txt`,
    `To see what they did: bestboard exclude --shoppers-file ring.txt --dry-run${isDemo ? ' --demo' : ''}`,
  ]
    .map(printable)
    .join('\n');
}

/** Gives nothing if no one has added to the score. */
export function formatScoreShares(shares: ScoreShares): string | undefined {
  const { list, others, anonymous, erased, untraced, score, points } = shares;
  const signals = signalsOf(shares.algorithm.weights);
  const rowOf = (who: string, kind: string, part: ScorePart) => [
    who,
    kind,
    formatShare(part.share),
    ...[part.points, ...signals.map((signal) => part.signals[signal] ?? 0)].map(formatNumber),
  ];
  const rest = [
    [`(${countOf(others.shoppers, 'other shopper')})`, others],
    ['(anonymous)', anonymous],
    [`(${countOf(erased.shoppers, 'erased shopper')})`, erased],
    ['(older than the journal)', untraced],
  ] as const;
  const rows = [
    ...list.map((shopper) => rowOf(shopper.id, shopper.kind, shopper)),
    ...rest
      .filter(([, part]) => Object.values(part.signals).some(Boolean))
      .map(([who, part]) => rowOf(who, '', part)),
  ];
  if (rows.length === 0) return undefined;
  const numbers = ['share', 'points', ...signals];
  const trend = score === points ? '' : `, which make a trend of ${formatNumber(score)}`;
  const title = printable(`${nameOf(shares)}: ${formatNumber(points)} points${trend}`);
  return `${title}\n\n${formatTable(['shopper', 'kind', ...numbers], rows, numbers)}`;
}
