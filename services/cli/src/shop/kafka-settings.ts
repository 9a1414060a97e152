import { readFileSync } from 'node:fs';
import { unescape as unescapeUrl } from 'node:querystring';
import { createSecureContext } from 'node:tls';
import type { KafkaSettings } from '@bestboard/ingest';
import { InputError } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import type { SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { type Environment, readVariables } from './settings.ts';

const MAX_TOPICS = 50;
const DEFAULT_TOPICS = ['catalog-events', 'order-events'];
const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

const listOf = (isValid: (item: string) => boolean, example: string) =>
  z
    .string()
    .transform((text) => [...new Set(text.split(',').map((item) => item.trim()))].filter(Boolean))
    .refine((items) => items.length > 0 && items.every(isValid), `must look like ${example}`);

const isBroker = (address: string) => Number(/^[\w.-]+:(\d+)$/.exec(address)?.[1]) <= 65_535;

const topicList = listOf((topic) => /^[\w.-]{1,249}$/.test(topic), 'catalog-events,order-events').refine(
  (topics) => topics.length <= MAX_TOPICS,
  `may name up to ${MAX_TOPICS} topics`,
);

const kafkaSchema = z.object({
  KAFKA_BROKERS: listOf(isBroker, 'kafka-1:9092,kafka-2:9092'),
  KAFKA_TOPICS: topicList.optional(),
  KAFKA_PRODUCT_TOPICS: topicList.optional(),
  KAFKA_SKIP_UNREADABLE: topicList.optional(),
  KAFKA_GROUP_ID: z.string().max(249).default('bestboard'),
  KAFKA_TLS: z.stringbool().optional(),
  KAFKA_TLS_CA_FILE: z.string().optional(),
  KAFKA_TLS_CERT_FILE: z.string().optional(),
  KAFKA_TLS_KEY_FILE: z.string().optional(),
  KAFKA_TLS_KEY_PASSWORD: z.string().optional(),
  KAFKA_SASL_MECHANISM: z.string().toLowerCase().pipe(z.enum(SASL_MECHANISMS)).optional(),
  KAFKA_SASL_USERNAME: z.string().optional(),
  KAFKA_SASL_PASSWORD: z.string().optional(),
  KAFKA_SCHEMA_REGISTRY_URL: z
    .string()
    .refine(
      (url) => /^https?:\/\/[^,?#]+$/.test(url) && URL.canParse(url),
      'must look like https://registry:8081',
    )
    .optional(),
  KAFKA_SCHEMA_REGISTRY_USERNAME: z.string().optional(),
  KAFKA_SCHEMA_REGISTRY_PASSWORD: z.string().optional(),
});

type Variables = z.output<typeof kafkaSchema>;

function requireTogether(variables: Variables, ...names: (keyof Variables)[]): void {
  const given = names.find((name) => variables[name]);
  const missing = names.filter((name) => !variables[name]);
  if (given && missing.length > 0)
    throw new InputError(`${given} is set, so ${missing.join(' and ')} must be too`);
}

function readPem(variables: Variables, name: keyof Variables & `${string}_FILE`): string | undefined {
  const path = variables[name];
  if (path === undefined) return undefined;
  try {
    const text = readFileSync(path, 'utf8');
    if (!text.includes('-----BEGIN ')) throw new Error('it is not in PEM format');
    return text;
  } catch (error) {
    throw new InputError(`${name} cannot be used: ${describeError(error)}`);
  }
}

function tlsOf(variables: Variables): Pick<KafkaSettings, 'ssl'> {
  requireTogether(variables, 'KAFKA_TLS_CERT_FILE', 'KAFKA_TLS_KEY_FILE');
  const ca = readPem(variables, 'KAFKA_TLS_CA_FILE');
  const cert = readPem(variables, 'KAFKA_TLS_CERT_FILE');
  const key = readPem(variables, 'KAFKA_TLS_KEY_FILE');
  if (!ca && !cert) return { ssl: variables.KAFKA_TLS ?? false };
  if (variables.KAFKA_TLS === false) throw new InputError('KAFKA_TLS is off, but a KAFKA_TLS_ file is set');
  try {
    return {
      ssl: {
        secureContext: createSecureContext({ ca, cert, key, passphrase: variables.KAFKA_TLS_KEY_PASSWORD }),
      },
    };
  } catch (error) {
    throw new InputError(
      `KAFKA_TLS_CERT_FILE and KAFKA_TLS_KEY_FILE cannot be used: ${describeError(error)}`,
    );
  }
}

function saslOf(variables: Variables): Pick<KafkaSettings, 'sasl'> {
  requireTogether(variables, 'KAFKA_SASL_MECHANISM', 'KAFKA_SASL_USERNAME', 'KAFKA_SASL_PASSWORD');
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username = '',
    KAFKA_SASL_PASSWORD: password = '',
  } = variables;
  return mechanism ? { sasl: { mechanism, username, password } as SASLOptions } : {};
}

function registryOf(variables: Variables): Pick<KafkaSettings, 'registry'> {
  requireTogether(variables, 'KAFKA_SCHEMA_REGISTRY_USERNAME', 'KAFKA_SCHEMA_REGISTRY_PASSWORD');
  if (!variables.KAFKA_SCHEMA_REGISTRY_URL) return {};
  const address = new URL(variables.KAFKA_SCHEMA_REGISTRY_URL);
  const {
    KAFKA_SCHEMA_REGISTRY_USERNAME: username = unescapeUrl(address.username),
    KAFKA_SCHEMA_REGISTRY_PASSWORD: password = unescapeUrl(address.password),
  } = variables;
  const authorization = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  return { registry: { url: address.origin + address.pathname.replace(/\/$/, ''), authorization } };
}

function topicsOf(variables: Variables): Pick<KafkaSettings, 'topics' | 'productTopics' | 'skippedTopics'> {
  const { KAFKA_PRODUCT_TOPICS: productTopics, KAFKA_SKIP_UNREADABLE: skippedTopics } = variables;
  const holdsProducts = (topic: string) => productTopics?.includes(topic);
  const topics = variables.KAFKA_TOPICS ?? DEFAULT_TOPICS.filter((topic) => !holdsProducts(topic));
  const inBoth = topics.find(holdsProducts);
  if (inBoth) throw new InputError(`${inBoth} is in both KAFKA_TOPICS and KAFKA_PRODUCT_TOPICS`);
  const unknown = skippedTopics?.find((topic) => !topics.includes(topic) && !holdsProducts(topic));
  if (unknown)
    throw new InputError(`KAFKA_SKIP_UNREADABLE takes topics that are read, and ${unknown} is none`);
  return { topics, ...(productTopics && { productTopics }), ...(skippedTopics && { skippedTopics }) };
}

/** Undefined without KAFKA_BROKERS. */
export function readKafkaSettings(environment: Environment): KafkaSettings | undefined {
  if (!environment.KAFKA_BROKERS) return undefined;
  const variables = readVariables(kafkaSchema, environment);
  const { KAFKA_BROKERS: brokers, KAFKA_GROUP_ID: groupId } = variables;
  return {
    brokers,
    groupId,
    ...topicsOf(variables),
    ...tlsOf(variables),
    ...saslOf(variables),
    ...registryOf(variables),
  };
}
