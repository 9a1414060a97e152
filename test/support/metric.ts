import { ADMIN_KEY } from './shop.ts';

/** A metric's value at the server, summed over the series whose labels hold `labels`. Undefined if there is none. */
export async function metricOf({ url }, name, labels = '') {
  const reply = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  const lines = (await reply.text())
    .split('\n')
    .filter((line) => line.split(/[{ ]/)[0] === name && line.includes(labels));
  return lines.length === 0
    ? undefined
    : lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
