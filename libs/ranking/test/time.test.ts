import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import {
  Calendar,
  HOUR_MS,
  periodSpan,
  periodStart,
  readDate,
  readInstant,
  resolveWindow,
} from '../src/index.ts';

const ms = (text) => Date.parse(text);
const london = new Calendar('Europe/London');
const hoursOf = (period, date, calendar = london) => {
  const { fromMs, toMs } = periodSpan(
    period,
    periodStart(period, readDate(date, period, calendar, ms('2030-01-01'))),
    calendar,
  );
  return (toMs - fromMs) / HOUR_MS;
};

test('calendar periods follow daylight saving', () => {
  expect(hoursOf('DAILY', '2026-03-29')).toBe(23);
  expect(hoursOf('DAILY', '20261025')).toBe(25);
  expect(hoursOf('HOURLY', '2026-10-25T01')).toBe(2);
  expect(hoursOf('HOURLY', '2026032901')).toBe(0);
  expect(hoursOf('WEEKLY', '2026-03-23')).toBe(167);
  expect(hoursOf('MONTHLY', '2026-10-31')).toBe(31 * 24 + 1);
});

test.each([
  'Europe/London',
  'Asia/Kathmandu',
  'Australia/Lord_Howe',
  'America/Santiago',
  'America/Havana',
  'Pacific/Chatham',
])('in %s, hours fill a year with no gap, and each lies in its own date', (zone) => {
  const calendar = new Calendar(zone);
  const year = {
    fromMs: calendar.startOf('day', ms('2026-01-01')),
    toMs: calendar.startOf('day', ms('2027-01-01')),
  };
  let atMs = year.fromMs;
  for (const day of calendar.bucketsIn('day', year)) {
    const hours = calendar.bucketsIn('hour', day);
    expect([hours[0].fromMs, hours.at(-1).toMs]).toEqual([atMs, day.toMs]);
    expect(hours.slice(1).map((hour) => hour.fromMs)).toEqual(hours.slice(0, -1).map((hour) => hour.toMs));
    const dateAt = (instantMs) => DateTime.fromMillis(instantMs, { zone }).toISODate();
    expect(dateAt(day.toMs - 1)).toBe(dateAt(day.fromMs));
    expect(dateAt(day.toMs)).not.toBe(dateAt(day.fromMs));
    atMs = day.toMs;
  }
});

test.each([
  ['2026-04-10T15:04:05+09:00', '2026-04-10T06:04:05Z'],
  ['2026-04-10 15:04:05 UTC', '2026-04-10T15:04:05Z'],
  ['2026-04-10 15:04:05.123456', '2026-04-10T14:04:05.123Z'],
  ['20260410T150405-0330', '2026-04-10T18:34:05Z'],
  ['2024-02-29T23:59:60.0019-03:30', '2024-03-01T03:30:00.001Z'],
  ['2026-04-30T23:59:59.999999999+09:00', '2026-04-30T14:59:59.999Z'],
  ['2026-01-10', '2026-01-10T00:00:00Z'],
  ['2026-10-25T01:30', '2026-10-25T00:30:00Z'],
  ['2026-03-29T01:30', '2026-03-29T01:30:00Z'],
  [1775833445, '2026-04-10T15:04:05Z'],
  ['1775833445000', '2026-04-10T15:04:05Z'],
])('%s is %s', (given, expected) => {
  expect(readInstant('occurredAt', given, london)).toBe(ms(expected));
});

test.each([
  '2026-02-30',
  '2026-02-29T10:00:00Z',
  '2026-04-31T10:00:00Z',
  '2026-04-10T10:00:00+24:00',
  '2026-04-10T25:00',
  '10/04/2026',
  'now',
  -1,
  20260410,
  '2026-04-10T10:00+99',
])('%s is not a time', (given) => {
  expect(() => readInstant('occurredAt', given, london)).toThrow(/occurredAt .* is not a time/);
});

test('a half-life of a day halves each older day', () => {
  const spec = { period: 'WEEKLY', decay: { halfLifeHours: 24, steps: 1024 } } as const;
  const { terms, divisor } = resolveWindow(spec, london, ms('2026-03-30T12:00Z'));
  expect(terms.map((term) => term.factor / divisor)).toEqual([
    1 / 64,
    1 / 32,
    1 / 16,
    1 / 8,
    1 / 4,
    1 / 2,
    1,
  ]);
});
