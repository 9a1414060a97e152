import type { FileReport } from '@bestboard/files';
import type { EventImportSummary, ImportSummary } from '@bestboard/ingest';
import type { Calendar } from '@bestboard/ranking';
import { countOf, formatCount, formatShopTime } from './format.ts';
import { printable } from './table.ts';

const MAX_LISTED = 30;

/** What the files have between them, each thing once. */
function listed(files: FileReport[], of: (file: FileReport) => string[], separator = ', '): string {
  const all = [...new Set(files.flatMap(of))];
  return [...all.slice(0, MAX_LISTED), ...(all.length > MAX_LISTED ? ['…'] : [])].join(separator);
}

export function formatSummary(
  summary: ImportSummary & Partial<EventImportSummary>,
  calendar: Calendar,
  elapsedMs: number,
): string {
  const { importId, accepted, duplicates, ignored, rejected, files, period, productsFilledIn } = summary;
  const rows = countOf(accepted + duplicates + ignored + rejected, 'row');
  const title = importId === null ? 'Dry run, which changed nothing' : `Import ${importId}`;
  const times = period && [period.fromMs, period.toMs].map((ms) => formatShopTime(ms, calendar));
  const facts = {
    recognised: listed(files, ({ format }) => (format ? [format] : [])),
    accepted: formatCount(accepted),
    duplicates: formatCount(duplicates),
    ignored: ignored > 0 && formatCount(ignored),
    rejected: formatCount(rejected),
    'not sold': summary.notSold && `${countOf(summary.notSold, 'line')} cancelled, returned or failed`,
    'new products': productsFilledIn && formatCount(productsFilledIn),
    times: times && `${times.join(' to ')} (${calendar.timeZone})`,
    columns: listed(files, ({ columns }) =>
      Object.entries(columns).map(([field, column]) => `${field}=${column}`),
    ),
    'not read': listed(files, (file) => file.unusedColumns),
    'perhaps add': listed(files, (file) => file.suggestions, ' '),
    note: listed(files, (file) => file.notes, '; '),
    'known before':
      summary.keptAsReadBy?.length &&
      `some rows stay as release 0.1 read them. To read them anew, first undo import ${summary.keptAsReadBy.join(', ')}`,
    'to undo': importId !== null && accepted > 0 && `bestboard import undo ${importId}`,
  };
  return [
    `${title}: ${rows} of ${countOf(files.length, 'file')} in ${(elapsedMs / 1000).toFixed(1)} s`,
    ...Object.entries(facts).flatMap(([label, fact]) =>
      fact ? `  ${label.padEnd(14)}${printable(fact)}` : [],
    ),
  ].join('\n');
}
