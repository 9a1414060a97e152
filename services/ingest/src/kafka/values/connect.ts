import { InputError, isObject } from '@bestboard/ranking';
import { CONVERSIONS } from './logical-types.ts';

const MAX_DEPTH = 32;

function convert(schema: unknown, value: unknown, depth: number): unknown {
  if (!isObject(schema) || value === null || value === undefined) return value;
  if (depth > MAX_DEPTH) throw new InputError(`the record's schema nests over ${MAX_DEPTH} deep`);
  const conversion = CONVERSIONS.get(schema.name);
  if (conversion) return conversion(value, isObject(schema.parameters) ? schema.parameters.scale : 0);
  if (Array.isArray(value)) return value.map((entry) => convert(schema.items, entry, depth + 1));
  if (!isObject(value)) return value;
  const members = Object.entries(value);
  return Object.fromEntries(
    members.map(([name, member]) => [name, convert(memberSchema(schema, name), member, depth + 1)]),
  );
}

const fieldsBySchema = new WeakMap<object, Map<unknown, unknown>>();

/** A map has one schema for all its values. A struct's fields are indexed once, however long a list of them is. */
function memberSchema(schema: Record<string, unknown>, name: string): unknown {
  if (!Array.isArray(schema.fields)) return schema.values;
  let fields = fieldsBySchema.get(schema);
  if (!fields) {
    fields = new Map(schema.fields.filter(isObject).map((field) => [field.field, field]));
    fieldsBySchema.set(schema, fields);
  }
  return fields.get(name);
}

/** Kafka Connect's `{schema, payload}` becomes a plain envelope, with its decimals and times read. */
export function applyConnectSchema(value: unknown): unknown {
  if (!isObject(value) || !isObject(value.schema) || value.payload === undefined) return value;
  const { schema, payload, ...rest } = value;
  return { ...rest, payload: convert(schema, payload, 1) };
}
