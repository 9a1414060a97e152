import { writeFileSync } from 'node:fs';
import Table from 'cli-table3';
import { InvalidArgumentError, Option } from 'commander';

export type Cell = string | number | undefined;

const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const show = (cell: Cell) => (typeof cell === 'number' ? figure.format(cell) : (cell ?? ''));

export const ratio = (a: number | undefined, b: number | undefined) => (a && b ? a / b : undefined);

export function printTable(head: string[], rows: Cell[][]): void {
  const colAligns = head.map((_, index) => (index === 0 ? 'left' : 'right'));
  const table = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  table.push(...rows.map((row) => head.map((_, index) => show(row[index]))));
  console.log(table.toString());
}

export function writeJson(file: string | undefined, figures: object): void {
  if (file) writeFileSync(file, `${JSON.stringify(figures, null, 2)}\n`);
}

export function numberOption(
  flags: string,
  description: string,
  preset: number | undefined,
  max: number,
): Option {
  return new Option(flags, description).default(preset).argParser((text) => {
    const value = Number(text);
    if (Number.isInteger(value) && value >= 1 && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  });
}
