import type { ExperimentMetric, ExperimentReport, ExperimentSummary } from '@bestboard/api';
import type { Calendar } from '@bestboard/ranking';
import { formatShare } from './flags.ts';
import { formatCount, formatShopTime } from './format.ts';
import { formatTable, printable } from './table.ts';

const signed = (share: number) =>
  share.toLocaleString('en', { style: 'percent', signDisplay: 'exceptZero', maximumFractionDigits: 1 });

function cellsOf({ value, lift }: ExperimentMetric, style: 'percent' | 'decimal'): [string, string] {
  return [
    value?.toLocaleString('en', { style, minimumFractionDigits: 2, maximumFractionDigits: 2 }) ?? '',
    lift ? `${signed(lift.estimate)} (${signed(lift.low)} to ${signed(lift.high)})` : '',
  ];
}

function periodOf(
  { startedAt, endedAt }: Pick<ExperimentReport, 'startedAt' | 'endedAt'>,
  calendar: Calendar,
): string {
  const minute = (time: string | null) => time && formatShopTime(Date.parse(time), calendar);
  const period = endedAt
    ? `${minute(startedAt)} to ${minute(endedAt)}`
    : `running since ${minute(startedAt)}`;
  return `${period} (${calendar.timeZone})`;
}

export function formatReport(report: ExperimentReport, calendar: Calendar): string {
  if (report.status === 'none') return report.explanation;
  const { variants, mixedShoppers } = report;
  const head = ['', ...variants.map(({ name }) => (name === report.control ? `${name} (control)` : name))];
  const metricRows = (title: string, metric: 'conversion' | 'revenuePerShopper' | 'viewsPerShopper') => {
    const cells = variants.map((variant) =>
      cellsOf(variant[metric], metric === 'conversion' ? 'percent' : 'decimal'),
    );
    const lifts = cells.map(([, lift]) => lift);
    return [
      [title, ...cells.map(([value]) => value)],
      ...(lifts.some(Boolean) ? [['  lift (95% interval)', ...lifts]] : []),
    ];
  };
  const rows = [
    ['share', ...variants.map(({ share }) => formatShare(share))],
    ['shoppers', ...variants.map(({ shoppers }) => formatCount(shoppers))],
    ['bought', ...variants.map(({ converted }) => formatCount(converted))],
    ...metricRows('conversion', 'conversion'),
    ...metricRows('revenue per shopper', 'revenuePerShopper'),
    ...metricRows('views per shopper', 'viewsPerShopper'),
  ];
  return [
    `${report.ranking} experiment ${report.id}, ${periodOf(report, calendar)}`,
    formatTable(head, rows, head.slice(1)),
    ...(mixedShoppers > 0 ? [`Counted apart, as they saw two variants: ${formatCount(mixedShoppers)}`] : []),
    printable(`${report.verdict}: ${report.explanation}`),
  ].join('\n\n');
}

export function formatExperiments(list: ExperimentSummary[], calendar: Calendar): string {
  if (list.length === 0) return 'There has been no experiment yet.';
  const rows = list.map((each) => [
    String(each.id),
    each.ranking,
    periodOf(each, calendar),
    each.variants.map(({ name, share }) => `${name} ${formatShare(share)}`).join(', '),
  ]);
  return formatTable(['id', 'ranking', 'when', 'variants'], rows, ['id']);
}
