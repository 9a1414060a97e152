import type { FlagDescription, FlagsStatus, RuleDescription } from '@bestboard/flags';
import { formatTable, printable } from './table.ts';

export const formatShare = (share: number) =>
  share.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 });

function servingOf({ state, rules, defaultAlgorithm }: FlagDescription): string[] {
  if (state !== 'on') return [defaultAlgorithm];
  const variantsOf = ({ variants }: RuleDescription) =>
    variants
      .map(({ name, share, valid }) => `${name} ${formatShare(share)}${valid ? '' : ' (invalid)'}`)
      .join(', ');
  const lines = rules.map(
    (rule) =>
      (variantsOf(rule) || defaultAlgorithm) +
      (rule.conditions.length > 0 ? ` for ${rule.conditions.join(' and ')}` : ''),
  );
  return rules.some((rule) => rule.conditions.length === 0)
    ? lines
    : [...lines, `${defaultAlgorithm} for the rest`];
}

export function formatFlags(status: FlagsStatus, rankings: FlagDescription[]): string {
  const rows = rankings.flatMap((each) => {
    const first = [each.ranking, each.flag, each.experiment ? 'experiment' : each.state];
    return servingOf(each).map((line, index) => [...first.map((cell) => (index === 0 ? cell : '')), line]);
  });
  const notes = [
    ...(status.problem ? [`${status.problem}. These are the last known flags.`] : []),
    ...rankings.flatMap(({ flag, problems }) => problems.map((problem) => `${flag}: ${problem}`)),
  ];
  const table = formatTable(['ranking', 'flag', 'state', 'serves'], rows);
  return [`Flags from ${status.location}`, table, ...notes.map(printable)].join('\n\n');
}
