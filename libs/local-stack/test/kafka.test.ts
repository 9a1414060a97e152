import { readFileSync } from 'node:fs';
import { controlKafka, produceWithJava } from '@bestboard/testkit';
import { Kafka, type KafkaConfig, logLevel } from 'kafkajs';
import { afterAll, expect, test } from 'vitest';

const server = await controlKafka({ secure: true });
afterAll(() => server.stop());
const { security, brokers } = server;
if (!security) throw new Error('A secure broker describes its listeners.');
const { username, password } = security;
const ca = readFileSync(security.certificateFile);

async function recordCount(config: KafkaConfig): Promise<number> {
  const admin = new Kafka({ ...config, logLevel: logLevel.NOTHING, retry: { retries: 0 } }).admin();
  try {
    await admin.connect();
    const partitions = await admin.fetchTopicOffsets('events');
    return partitions.reduce((sum, { high }) => sum + Number(high), 0);
  } finally {
    await admin.disconnect();
  }
}

test("takes compressed records from Kafka's Java producer and keeps them through kill -9", async () => {
  await produceWithJava({ brokers, topic: 'events', messages: ['a', 'b', 'c'], compression: 'zstd' });
  expect(await recordCount({ brokers })).toBe(3);
  await server.kill();
  await expect(recordCount({ brokers })).rejects.toThrow();
  await server.start();
  await expect.poll(() => recordCount({ brokers })).toBe(3);
});

test('serves TLS, with and without client certificates', async () => {
  const client = { ca, cert: ca, key: readFileSync(security.keyFile) };
  expect(await recordCount({ brokers: security.tlsBrokers, ssl: { ca } })).toBe(3);
  expect(await recordCount({ brokers: security.mutualTlsBrokers, ssl: client })).toBe(3);
  await expect(recordCount({ brokers: security.mutualTlsBrokers, ssl: { ca } })).rejects.toThrow();
});

test.each(['plain', 'scram-sha-256', 'scram-sha-512'])('checks %s passwords', async (mechanism) => {
  const sasl = (secret: string) => ({ mechanism, username, password: secret }) as KafkaConfig['sasl'];
  expect(await recordCount({ brokers: security.saslBrokers, sasl: sasl(password) })).toBe(3);
  expect(await recordCount({ brokers: security.saslTlsBrokers, ssl: { ca }, sasl: sasl(password) })).toBe(3);
  await expect(recordCount({ brokers: security.saslBrokers, sasl: sasl('wrong') })).rejects.toThrow(
    /authentication/i,
  );
});
