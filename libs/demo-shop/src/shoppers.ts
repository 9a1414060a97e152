import { pick, type Random } from './random.ts';

export type Department = 'women' | 'men';

export interface Audience {
  gender: 'F' | 'M';
  age: 'TEENS' | 'TWENTIES' | 'THIRTIES' | 'FORTIES' | 'FIFTIES';
  years: number;
  /** Its part of all shoppers, relative to the others. */
  size: number;
}

const AGES = [
  { age: 'TEENS', years: 17, size: 2 },
  { age: 'TWENTIES', years: 25, size: 5 },
  { age: 'THIRTIES', years: 35, size: 5 },
  { age: 'FORTIES', years: 45, size: 3 },
  { age: 'FIFTIES', years: 55, size: 2 },
] as const;

export const AUDIENCES: Audience[] = AGES.flatMap(({ size, ...age }) => [
  { gender: 'F', ...age, size: size * 1.3 },
  { gender: 'M', ...age, size },
]);

const MEMBERS_PER_AUDIENCE = 2000;
const TASTE_SPREAD_YEARS = 11;

/** How much of a product's traffic comes from each of `AUDIENCES`, relative to the others. */
export function tastesFor(departments: Department[], favouriteAge: number): number[] {
  return AUDIENCES.map(({ gender, years, size }) => {
    const byGender = departments.includes(gender === 'F' ? 'women' : 'men') ? 1 : 0.05;
    return size * byGender * (0.05 + Math.exp(-(((years - favouriteAge) / TASTE_SPREAD_YEARS) ** 2)));
  });
}

const MEMBER_NUMBERS = Array.from({ length: MEMBERS_PER_AUDIENCE }, (_, index) => index + 1);

export const pickMember = (random: Random, { gender, years }: Audience): string =>
  `member-${gender}${years}-${pick(random, MEMBER_NUMBERS)}`;
