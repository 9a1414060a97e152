import { expect, test } from 'vitest';
import { runStudy, STUDIES } from '../study/simulate.ts';

const TIMEOUT_MS = 60_000;

test.each(['A/A at 2%', 'A/A at 2%, split 95/5', 'A/A/A/A at 2%'] as const)(
  'at most 50 of 1,000 experiments, each looked at 100 times, ever name a winner: %s',
  (name) => expect(runStudy(STUDIES[name]).wins.reduce((a, b) => a + b)).toBeLessThanOrEqual(50),
  TIMEOUT_MS,
);

test.each(['2% against 3%, one look', '2% against 3%'] as const)(
  'at least 900 of 1,000 experiments with 20,000 shoppers a side find the rise: %s',
  (name) => expect(runStudy(STUDIES[name]).wins[1]).toBeGreaterThanOrEqual(900),
  TIMEOUT_MS,
);
