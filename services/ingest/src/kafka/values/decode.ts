import { ApiError } from '@bestboard/api';
import { InputError, isObject, openContent, orInputError } from '@bestboard/ranking';
import { MAX_BODY_BYTES, parseEventBody } from '../../http/event-body.ts';
import { applyConnectSchema } from './connect.ts';
import type { SchemaRegistry } from './schema-registry.ts';

/** A value that cannot be read until the registry has been asked. */
export class Encoded {
  constructor(
    readonly schemaId: number | string,
    readonly bytes: Buffer,
  ) {}
}

/** Confluent's framing: a 0 and the schema's id, or in a header also a 1 and its GUID. */
const ID_BYTES = 5;
const GUID_BYTES = 17;
const JSON_OPENERS = Buffer.from('{["');

function schemaIdIn(bytes: Buffer): number | undefined {
  return bytes[0] === 0 && bytes.length >= ID_BYTES ? bytes.readUInt32BE(1) : undefined;
}

function guidIn(header: Buffer): string | undefined {
  if (header[0] !== 1 || header.length < GUID_BYTES) return undefined;
  return header.toString('hex', 1, GUID_BYTES).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function parse(bytes: Buffer): unknown[] | InputError {
  try {
    return parseEventBody(bytes, 'the record').map((value) =>
      orInputError(() => applyConnectSchema(reopen(value))),
    );
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ApiError)) throw error;
    return new InputError(error.message);
  }
}

/** JSON that was serialised twice is one JSON string. */
const reopen = (value: unknown) => (typeof value === 'string' && openContent(value)) || value;

/** What a record's value or key holds: any number of values, `InputError`s and `Encoded` ones. */
export function valuesIn(bytes: Buffer, schemaHeader?: Buffer): unknown[] {
  if (bytes.length > MAX_BODY_BYTES)
    return [new InputError(`the record is larger than the limit of ${MAX_BODY_BYTES} bytes`)];
  const headerId = schemaHeader && (guidIn(schemaHeader) ?? schemaIdIn(schemaHeader));
  const schemaId = headerId ?? schemaIdIn(bytes);
  if (schemaId === undefined) {
    const values = parse(bytes);
    return values instanceof InputError ? [values] : values;
  }
  const body = headerId === undefined ? bytes.subarray(ID_BYTES) : bytes;
  // JSON Schema's records are plain JSON after the framing, and need no registry.
  const values = JSON_OPENERS.includes(body[0] ?? 0) && parse(body);
  return Array.isArray(values) ? values : [new Encoded(schemaId, body)];
}

/** Rejects while the registry cannot be asked. A record that does not decode gives an `InputError` as its value. */
export async function decode({ schemaId, bytes }: Encoded, registry: SchemaRegistry) {
  const read = await registry(schemaId);
  const decoded = orInputError(() => {
    if (read instanceof InputError) throw read;
    const { value, recordName } = read(bytes);
    return { value: reopen(value), recordName };
  });
  return decoded instanceof InputError ? { value: decoded, recordName: undefined } : decoded;
}

/** The row that was deleted, if this is Debezium's word for that. */
export function deletedRow(value: unknown): unknown {
  const change = isObject(value) && (value.payload ?? value);
  return isObject(change) && change.op === 'd' && change.after === null ? (change.before ?? {}) : undefined;
}
