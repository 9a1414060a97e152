import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { shippedFile } from '@bestboard/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { ADMIN_KEY, startShop } from './support/shop.ts';

const rules = parse(readFileSync(shippedFile('config/alerts.yml'), 'utf8')).groups.flatMap(
  (group) => group.rules,
);

test('every alert says how bad it is and what to do', () => {
  expect(rules.length).toBeGreaterThan(0);
  for (const rule of rules) {
    expect(rule).toMatchObject({
      labels: { severity: expect.stringMatching(/^(warning|critical)$/) },
      annotations: { summary: expect.any(String), action: expect.any(String) },
    });
  }
});

test('every metric that an alert names is exported', async () => {
  // Kafka's metrics are there whether or not the broker answers.
  const broker = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void broker.close());
  await once(broker, 'listening');
  const { url } = await startShop({ environment: { KAFKA_BROKERS: `127.0.0.1:${broker.address().port}` } });
  const text = await (
    await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } })
  ).text();

  const exported = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].flatMap(([, name, type]) =>
    type === 'histogram' ? ['bucket', 'count', 'sum'].map((part) => `${name}_${part}`) : name,
  );
  const named = rules.flatMap(({ expr }) => expr.match(/bestboard_\w+/g) ?? []);
  expect(named.length).toBeGreaterThan(15);
  expect(named.filter((name) => !exported.includes(name))).toEqual([]);
});
