import { readList, readText } from './cells.ts';

/** A slash parts the steps of a stored path, so one that belongs to a name becomes its look-alike. */
export const asOneStep = (name: string) => name.replaceAll('/', '∕');

/** `\,` is a comma in a name. */
export function splitAtCommas(list: string): string[] {
  return list.split(/(?<!\\),/).map((path) => path.replaceAll('\\,', ','));
}

/** What a column named in the plural holds: `Wear > Hats, Gifts`. Where something else parts the list, commas do not. */
export function commaList([cell]: unknown[]): unknown {
  return typeof cell === 'string' && !/^\[|\|/.test(cell) ? splitAtCommas(cell) : cell;
}

/** Paths with `/` between their steps. `|` parts several paths, unless it is what parts the steps. */
export function readCategories(cell: unknown, separator: string | undefined): string[] {
  return readList(cell, separator?.includes('|') ? undefined : /\|/).flatMap((member) => {
    const path = readText(member);
    if (!path?.trim()) return [];
    return path
      .split(separator ?? (path.includes('>') ? />+/ : '/'))
      .map((step) => asOneStep(step.trim()))
      .join('/');
  });
}
