import { InputError, isObject } from '@bestboard/ranking';
import avro, { type Schema } from 'avsc';
import { CONVERSIONS } from './logical-types.ts';

/** Throws an `InputError` if the bytes do not fit the schema. `recordName` is without its namespace. */
export type AvroReader = (bytes: Buffer) => { value: unknown; recordName: string | undefined };

/** avsc believes a list's stated length, and a damaged one may be in the billions. */
const MAX_ENTRIES = 1_000_000;

type Convert = (value: unknown) => unknown;

class Converted extends avro.types.LogicalType {
  constructor(schema: Schema, options: unknown) {
    super(schema, options);
    this._fromValue = (schema as unknown as { convert: Convert }).convert;
  }
}

/** Ids have 64 bits, so one that a number cannot hold exactly is given as its digits. */
const exactLong = avro.types.LongType.__with({
  fromBuffer(bytes: Buffer) {
    const long = bytes.readBigInt64LE();
    return Number.isSafeInteger(Number(long)) ? Number(long) : String(long);
  },
  // The rest is for writing and sorting.
  ...Object.fromEntries(['toBuffer', 'fromJSON', 'toJSON', 'isValid', 'compare'].map((name) => [name, null])),
});

/** Rewrites a schema into one with the same bytes that decodes to what JSON would have held. */
function createRewriter(onEntry: Convert): (schema: unknown) => unknown {
  let wrapperCount = 0;
  // A record with one field has the bytes of that field.
  const wrap = (type: unknown, convert: Convert) => ({
    type: 'record',
    name: `BestboardWrapper${++wrapperCount}`,
    fields: [{ name: 'value', type }],
    logicalType: 'converted',
    convert: ({ value }: { value: unknown }) => convert(value),
  });

  return function rewrite(schema): unknown {
    if (Array.isArray(schema))
      return wrap(schema.map(rewrite), (branch) => branch && Object.values(branch)[0]);
    if (!isObject(schema)) return schema;
    const { type, name, namespace, fields, symbols, size, scale } = schema;
    if (type === 'array') return { type, items: wrap(rewrite(schema.items), onEntry) };
    if (type === 'map') return { type, values: wrap(rewrite(schema.values), onEntry) };
    const conversion = CONVERSIONS.get(schema.logicalType) ?? CONVERSIONS.get(schema['connect.name']);
    const convert = conversion && ((value: unknown) => conversion(value, scale));
    if (!(fields || symbols || size !== undefined)) return convert ? wrap(type, convert) : rewrite(type);
    return {
      ...{ type, name, namespace, symbols, size },
      // Without their defaults, which a reader does not need, and which avsc checks more strictly than Java.
      fields:
        Array.isArray(fields) && fields.map((field) => ({ name: field.name, type: rewrite(field.type) })),
      ...(convert && { logicalType: 'converted', convert }),
    };
  };
}

/** `schemas` ends with the records' own, after those that it refers to. */
export function createAvroReader(schemas: readonly string[]): AvroReader {
  let entriesLeft = 0;
  const rewrite = createRewriter((entry) => {
    if (--entriesLeft >= 0) return entry;
    throw new InputError(`the record is damaged, or its lists hold over ${MAX_ENTRIES} entries`);
  });
  const options = {
    registry: { long: exactLong },
    logicalTypes: { converted: Converted },
    assertLogicalTypes: true,
    omitRecordMethods: true,
    wrapUnions: true,
  };
  const types = schemas.map((text) =>
    avro.Type.forSchema(rewrite(JSON.parse(text)) as Schema, { ...options }),
  );
  const type = types.at(-1) as avro.Type;

  return (bytes) => {
    entriesLeft = MAX_ENTRIES;
    try {
      const value = type.fromBuffer(bytes);
      // avsc makes a class for each kind of record, under its name.
      const className: string | undefined = isObject(value)
        ? Object.getPrototypeOf(value)?.constructor.name
        : undefined;
      return { value, recordName: className === 'Object' ? undefined : className };
    } catch (error) {
      throw error instanceof InputError ? error : new InputError('the record does not fit its Avro schema');
    }
  };
}
