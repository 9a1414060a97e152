import type { FileReport } from '@bestboard/files';
import type { EventImportSummary, ImportSummary } from '@bestboard/ingest';
import type { Calendar } from '@bestboard/ranking';
import { printable } from '../terminal/table.ts';

const MAX_LISTED = 30;

export const formatCount = (count: number) => count.toLocaleString('en');

export function formatShopTime(ms: number, calendar: Calendar): string {
  return new Date(calendar.toWall(ms)).toISOString().slice(0, 16).replace('T', ' ');
}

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
  const rows = formatCount(accepted + duplicates + ignored + rejected);
  const title = importId === null ? 'Dry run, which changed nothing' : `Import ${importId}`;
  const times = period && [period.fromMs, period.toMs].map((ms) => formatShopTime(ms, calendar));
  const facts = {
    accepted: formatCount(accepted),
    duplicates: formatCount(duplicates),
    ignored: ignored > 0 && formatCount(ignored),
    rejected: formatCount(rejected),
    'new products': productsFilledIn && formatCount(productsFilledIn),
    times: times && `${times.join(' to ')} (${calendar.timeZone})`,
    columns: listed(files, ({ columns }) =>
      Object.entries(columns).map(([field, column]) => `${field}=${column}`),
    ),
    'not read': listed(files, (file) => file.unusedColumns),
    'perhaps add': listed(files, (file) => file.suggestions, ' '),
    note: listed(files, (file) => file.notes, '; '),
    'to undo': importId !== null && accepted > 0 && `bestboard import undo ${importId}`,
  };
  return [
    `${title}: ${rows} row(s) of ${formatCount(files.length)} file(s) in ${(elapsedMs / 1000).toFixed(1)} s`,
    ...Object.entries(facts).flatMap(([label, fact]) =>
      fact ? `  ${label.padEnd(14)}${printable(fact)}` : [],
    ),
  ].join('\n');
}
