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

test("a product topic is not read for events, and the registry's password stays out of its address", () => {
  const settings = readKafkaSettings({
    KAFKA_BROKERS: 'a:9092',
    KAFKA_PRODUCT_TOPICS: 'catalog-events',
    KAFKA_SCHEMA_REGISTRY_URL: 'https://key:se%2Fcret@registry.example/apis/ccompat/v7/',
  });
  expect(settings).toMatchObject({
    topics: ['order-events'],
    productTopics: ['catalog-events'],
    registry: {
      url: 'https://registry.example/apis/ccompat/v7',
      authorization: `Basic ${btoa('key:se/cret')}`,
    },
  });
});

test.each([
  [{ KAFKA_TOPICS: 'a,b', KAFKA_PRODUCT_TOPICS: 'b' }, /b is in both/],
  [{ KAFKA_SKIP_UNREADABLE: 'true' }, /takes topics that are read, and true is none/],
  [{ KAFKA_SCHEMA_REGISTRY_URL: 'registry:8081' }, /must look like https/],
  [{ KAFKA_SCHEMA_REGISTRY_USERNAME: 'u' }, /KAFKA_SCHEMA_REGISTRY_PASSWORD must be too/],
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
