const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const compacts = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const percents = new Intl.NumberFormat(undefined, { style: 'percent', maximumFractionDigits: 1 });

export const number = (value: number) => numbers.format(value);
export const compact = (value: number) => compacts.format(value);
export const percent = (share: number) => percents.format(share);

const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The server's messages are clauses. */
export const sentence = (clause: string) => `${capitalise(clause).replace(/\.$/, '')}.`;

const FACET_WORDS = new Map(
  Object.entries({
    LIKE: 'Most liked',
    F: 'Women',
    M: 'Men',
    TWENTIES: '20s',
    THIRTIES: '30s',
    FORTIES: '40s',
    FIFTIES: '50+',
  }),
);

/** A ranking, period, gender or age in words. The config file may add rankings of any name. */
export const facetWord = (value: string) =>
  FACET_WORDS.get(value) ?? capitalise(value.toLowerCase().replaceAll('_', ' '));

export const categoryWords = (path: string) => path.split('/').map(capitalise).join(' / ');
