import { expect, test } from 'vitest';
import { z } from 'zod';
import { listOf, validate } from '../src/index.ts';

test('a long list is checked only as far as its first fault', () => {
  const looked = new Set<number>();
  const small = z.number().refine((value) => looked.add(value) && value < 20, 'is too large');
  const numbers = Array.from({ length: 1000 }, (_, index) => index);
  expect(() => validate(listOf(small, 1000), numbers)).toThrow('20: is too large');
  expect(looked.size).toBe(21);
  expect(validate(listOf(z.number(), 1000), numbers)).toEqual(numbers);
  expect(() => validate(listOf(z.number(), 999), numbers)).toThrow('999');
});
