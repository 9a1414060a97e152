export const GENDERS = ['F', 'M'] as const;
export const AGE_BANDS = ['TEENS', 'TWENTIES', 'THIRTIES', 'FORTIES', 'FIFTIES'] as const;
export const GENDER_FACETS = ['ALL', ...GENDERS] as const;
export const AGE_FACETS = ['ALL', ...AGE_BANDS] as const;

export type GenderFacet = (typeof GENDER_FACETS)[number];
export type AgeFacet = (typeof AGE_FACETS)[number];

/** The shoppers that a board is about. */
export interface Audience {
  gender: GenderFacet;
  age: AgeFacet;
}

export const EVERYONE: Audience = { gender: 'ALL', age: 'ALL' };
export const AUDIENCES: Audience[] = GENDER_FACETS.flatMap((gender) =>
  AGE_FACETS.map((age) => ({ gender, age })),
);

/**
 * One shopper's gender and age as a number from 0 to 17, where `ALL` stands for unknown.
 * Every signal lies in exactly one cell, and an audience is a set of cells. Stored: never renumber.
 */
export function cellOf(gender: GenderFacet, age: AgeFacet): number {
  return GENDER_FACETS.indexOf(gender) * AGE_FACETS.length + AGE_FACETS.indexOf(age);
}

export function cellsOf({ gender, age }: Audience): number[] {
  const genders = gender === 'ALL' ? GENDER_FACETS : [gender];
  const ages = age === 'ALL' ? AGE_FACETS : [age];
  return genders.flatMap((eachGender) => ages.map((eachAge) => cellOf(eachGender, eachAge)));
}

const GENDER_SPELLINGS = new Map<string, GenderFacet>([
  ['f', 'F'],
  ['female', 'F'],
  ['m', 'M'],
  ['male', 'M'],
]);
const OLDEST_AGE_YEARS = 130;

/** Anything that is not a known gender counts under `ALL` alone. */
export function readGender(value: unknown): GenderFacet {
  return (typeof value === 'string' && GENDER_SPELLINGS.get(value.trim().toLowerCase())) || 'ALL';
}

/** Reads years or a band's name. Anything else counts under `ALL` alone. */
export function readAge(value: unknown): AgeFacet {
  if (typeof value === 'string') {
    const text = value.trim().toUpperCase();
    return AGE_BANDS.find((band) => band === text) ?? readAge(Number(text));
  }
  // Shops write 0 for "not given".
  if (typeof value !== 'number' || !(value > 0 && value <= OLDEST_AGE_YEARS)) return 'ALL';
  return AGE_BANDS[Math.min(Math.max(Math.floor(value / 10) - 1, 0), AGE_BANDS.length - 1)] ?? 'ALL';
}
