// Confluent's API, which Redpanda, Karapace and others offer too.
import { InputError, isObject } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { AvroReader } from './avro.ts';

export interface RegistrySettings {
  /** Holds no password, so it may be shown. */
  url: string;
  authorization?: string | undefined;
}

/**
 * The reader for a schema's id or GUID, or the reason why its records cannot be read.
 * It rejects if the registry gave no verdict, and the records must then wait.
 */
export type SchemaRegistry = (schemaId: number | string) => Promise<AvroReader | InputError>;

export class RegistryError extends Error {}

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const MAX_REFERENCES = 200;
const SCHEMAS_KEPT = 1000;
/** A registry that is restored, or a replica that catches up, may know the schema later. */
const REFUSAL_KEPT_MS = 5000;
/** No such subject, version or schema. A 404 without one of these comes from a wrong address. */
const NOT_FOUND_CODES: unknown[] = [40401, 40402, 40403];

const replySchema = z.object({
  schema: z.string(),
  schemaType: z.string().nullish(),
  references: z.array(z.object({ subject: z.string(), version: z.int() })).nullish(),
});
type Registered = z.infer<typeof replySchema>;

async function readReply({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    byteCount += chunk.length;
    if (byteCount > MAX_REPLY_BYTES) throw new Error(`its reply is over ${MAX_REPLY_BYTES} bytes`);
    chunks.push(chunk);
  }
  return new Response(Buffer.concat(chunks)).json().catch(() => undefined);
}

async function ask({ url, authorization }: RegistrySettings, path: string): Promise<Registered> {
  try {
    const response = await fetch(`${url}/${path}`, {
      headers: { ...(authorization && { authorization }) },
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = await readReply(response);
    if (isObject(reply) && NOT_FOUND_CODES.includes(reply.error_code))
      throw new InputError(`the schema registry has no ${path}`);
    const { data } = replySchema.safeParse(reply);
    if (response.ok && data) return data;
    throw new Error(`it answered ${response.status}, with no schema`);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new RegistryError(`${url}: ${describeError((error as Error).cause ?? error)}`);
  }
}

async function loadReader(settings: RegistrySettings, schemaId: number | string): Promise<AvroReader> {
  const own = await ask(settings, `schemas/${typeof schemaId === 'number' ? 'ids' : 'guids'}/${schemaId}`);
  if (own.schemaType === 'JSON') throw new InputError('the record is not valid JSON');
  if ((own.schemaType ?? 'AVRO') !== 'AVRO')
    throw new InputError(
      `schema ${schemaId} is Protobuf or another format that is not read; use Avro or JSON`,
    );

  const subjects = new Set<string>();
  const withReferences = async ({ schema, references }: Registered): Promise<string[]> => {
    const schemas: string[] = [];
    for (const { subject, version } of references ?? []) {
      if (subjects.has(subject)) continue;
      if (subjects.add(subject).size > MAX_REFERENCES)
        throw new InputError(`schema ${schemaId} refers to over ${MAX_REFERENCES} others`);
      const path = `subjects/${encodeURIComponent(subject)}/versions/${version}?deleted=true`;
      schemas.push(...(await withReferences(await ask(settings, path))));
    }
    return [...schemas, schema];
  };
  const schemas = await withReferences(own);
  // Loaded here, so that only a shop with Avro pays for the library.
  const { createAvroReader } = await import('./avro.ts');
  try {
    return createAvroReader(schemas);
  } catch (error) {
    throw new InputError(`schema ${schemaId} cannot be used: ${describeError(error).slice(0, 200)}`);
  }
}

export function createSchemaRegistry(settings: RegistrySettings | undefined): SchemaRegistry {
  if (!settings) {
    const refusal = new InputError(
      'the record is not valid JSON; if it is Avro, set KAFKA_SCHEMA_REGISTRY_URL',
    );
    return async () => refusal;
  }
  const readers = new LRUCache<number | string, AvroReader | InputError>({
    max: SCHEMAS_KEPT,
    ignoreFetchAbort: true,
    fetchMethod: (schemaId, _, { options }) =>
      loadReader(settings, schemaId).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        options.ttl = REFUSAL_KEPT_MS;
        return error;
      }),
  });
  return (schemaId) => readers.forceFetch(schemaId);
}
