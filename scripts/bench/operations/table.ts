import { max } from 'd3-array';
import { show } from '../../load/report.ts';

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The table of docs/performance.md. A row is a name, and its figure at each number of products. */
export function markdownTable(productCounts: number[], rows: [string, (number | undefined)[]][]): string {
  const head = ['Products', ...productCounts.map((count) => count.toLocaleString('en'))];
  const body = rows.map(([name, figures]) => [
    capitalised(name),
    ...figures.map((figure) => show(figure ?? '–')),
  ]);
  const widths = head.map((_, column) => max([head, ...body], (cells) => cells[column]?.length) ?? 0);
  const lineOf = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...body].map(lineOf).join('\n');
}
