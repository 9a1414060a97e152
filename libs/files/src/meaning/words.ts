import { foldName, quote, unknownChoice } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';

/** Words and what they mean, as given with a flag such as `--status-name`. */
export type GivenWords = readonly (readonly [word: string, meaning: string])[];

export type WordLookup<Meaning> = (cell: unknown) => Meaning | undefined;

const MAX_WORD_CHARACTERS = 100;

export const foldWord = (word: unknown) => foldName(String(word).normalize('NFKC')).replace(/\.0?$/, '');

/** Each meaning's folded words, with spaces between them. */
export function wordTable<Meaning extends string>(words: Record<Meaning, string>): Map<string, Meaning> {
  return new Map(
    Object.entries<string>(words).flatMap(([meaning, list]) =>
      list
        .trim()
        .split(/\s+/)
        .map((word) => [word, meaning as Meaning] as const),
    ),
  );
}

export function givenTable<Meaning extends string>(
  flag: string,
  given: GivenWords = [],
  meanings: readonly Meaning[],
): Map<string, Meaning> {
  return new Map(
    given.map(([word, named]) => {
      const meaning = meanings.find((each) => foldWord(each) === foldWord(named));
      if (!meaning) throw unknownChoice(`meaning for ${flag} ${quote(word)}:`, named, meanings);
      return [foldWord(word), meaning];
    }),
  );
}

/** A file repeats a few words, so each is looked up once. */
export function wordLookup<Meaning>(find: (word: string) => Meaning | undefined): WordLookup<Meaning> {
  const seen = new LRUCache<string, [Meaning | undefined]>({ max: 1000, memoMethod: (word) => [find(word)] });
  return (cell) => {
    const word = typeof cell === 'object' ? '' : String(cell);
    return word === '' || word.length > MAX_WORD_CHARACTERS ? undefined : seen.memo(word)[0];
  };
}
