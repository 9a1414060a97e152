import { expect, test } from 'vitest';
import { statesOf } from '../src/import/line-states.ts';

const row = (state, occurredAtMs, { updatedAtMs = undefined, file = 0, lineId = '1', ...marks } = {}) => ({
  origin: { file },
  payload: { state, ...marks, event: { occurredAtMs, updatedAtMs, items: [{ lineId, quantity: 1 }] } },
});
const refund = { returned: true, isRefund: true };

test.each([
  ['a later state, behind the latest', [row('paid', 1), row('sent', 2), row('paid', 3)], [2], [2]],
  ['a later update', [row('paid', 1, { updatedAtMs: 1 }), row('sent', 1, { updatedAtMs: 2 })], [1], [1]],
  [
    "another file's update",
    [row('paid', 1, { updatedAtMs: 1 }), row('sent', 1, { updatedAtMs: 2, file: 1 })],
    [0, 1],
    [0, 1],
  ],
  ['another line', [row('paid', 1), row('sent', 2, { lineId: '2' })], [0, 1], [0, 1]],
  ['a later return', [row('paid', 1), row('back', 2, { returned: true })], [0, 1], [0]],
  ['an earlier refund', [row('paid', 2), row('back', 1, refund)], [0, 1], [0]],
  ["another file's earlier refund", [row('paid', 2), row('back', 1, { ...refund, file: 1 })], [0, 1], [0, 1]],
])('the states of a line with %s', (_, rows, current, stating) => {
  const states = statesOf(rows);
  expect(states.current.map((each) => rows.indexOf(each))).toEqual(current);
  expect(states.stating.map((each) => rows.indexOf(each))).toEqual(stating);
});

test('a row is compared with only a few others', () => {
  let looks = 0;
  const rows = Array.from({ length: 1000 }, (_, at) => row(`state ${at % 2}`, 1)).map(
    (each) => new Proxy(each, { get: (target, key) => ++looks && target[key] }),
  );
  expect(statesOf(rows).stating).toHaveLength(1000);
  expect(looks).toBeLessThan(200_000);
});
