import { expect, test } from 'vitest';
import { readKafkaSettings } from '../src/shop/kafka-settings.ts';

test('brokers are all that is needed', () => {
  expect(readKafkaSettings({ KAFKA_BROKERS: '', KAFKA_TOPICS: 'a' })).toBeUndefined();
  expect(readKafkaSettings({ KAFKA_BROKERS: 'a:9092, b:9092,', KAFKA_TOPICS: '' })).toEqual({
    brokers: ['a:9092', 'b:9092'],
    topics: ['catalog-events', 'order-events'],
    groupId: 'bestboard',
    ssl: false,
  });
});

test.each([
  [{ KAFKA_BROKERS: 'kafka' }, /KAFKA_BROKERS.*kafka-1:9092/],
  [{ KAFKA_BROKERS: 'PLAINTEXT://kafka:9092' }, /KAFKA_BROKERS/],
  [{ KAFKA_BROKERS: 'kafka:99999' }, /KAFKA_BROKERS/],
  [{ KAFKA_TOPICS: 'a b' }, /KAFKA_TOPICS/],
  [{ KAFKA_TLS: 'maybe' }, /KAFKA_TLS/],
  [{ KAFKA_TLS_CA_FILE: '/nowhere/ca.pem' }, /KAFKA_TLS_CA_FILE cannot be used: ENOENT/],
  [{ KAFKA_TLS_CA_FILE: 'package.json' }, /not in PEM format/],
  [{ KAFKA_TLS_CERT_FILE: 'cert.pem' }, /KAFKA_TLS_KEY_FILE must be too/],
  [{ KAFKA_SASL_MECHANISM: 'gssapi' }, /scram-sha-512/],
  [{ KAFKA_SASL_USERNAME: 'u' }, /KAFKA_SASL_MECHANISM and KAFKA_SASL_PASSWORD must be too/],
])('%o is refused with its cause', (variables, cause) => {
  expect(() => readKafkaSettings({ KAFKA_BROKERS: 'kafka:9092', ...variables })).toThrow(cause);
});
