import { html } from 'hono/html';
import { COMPONENTS_PATH, type JsonSchema } from './schemas.ts';

export type Html = ReturnType<typeof html>;

export interface Field {
  name: string;
  notes: string[];
  schema: JsonSchema;
}

const itemsOf = (schema: JsonSchema) => schema.items as JsonSchema | undefined;
const count = (value: number) => value.toLocaleString('en');

function typeOf(schema: JsonSchema): Html {
  if (schema.$ref) {
    const name = schema.$ref.slice(COMPONENTS_PATH.length);
    return html`<a href="#schema-${name}">${name}</a>`;
  }
  if (schema.anyOf)
    return html`${schema.anyOf.map((each, index) => html`${index > 0 && ' or '}${typeOf(each)}`)}`;
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return html`${values.map((value) => html`<code>${String(value)}</code> `)}`;
  const items = itemsOf(schema);
  if (items) return html`list of ${typeOf(items)}${schema.maxItems && `, up to ${count(schema.maxItems)}`}`;
  const { type = 'any', format, minimum, maximum, maxLength, additionalProperties, propertyNames } = schema;
  if (propertyNames)
    return html`map from ${typeOf(propertyNames as JsonSchema)} to ${typeOf(additionalProperties as JsonSchema)}`;
  const range = minimum !== undefined && maximum !== undefined && `, ${count(minimum)} to ${count(maximum)}`;
  return html`${format ?? [type].flat().join(' or ')}${range}${maxLength && `, up to ${count(maxLength)} characters`}`;
}

/** The fields of an object, also of one inside a list or a choice. */
function fieldsOf(schema: JsonSchema): Field[] {
  const inner = schema.anyOf ?? [itemsOf(schema) ?? []].flat();
  const own = Object.entries(schema.properties ?? {}).map(([name, property]) => ({
    name,
    notes: schema.required?.includes(name) ? ['required'] : [],
    schema: property as JsonSchema,
  }));
  return [...own, ...inner.flatMap(fieldsOf)];
}

const descriptionOf = (schema: JsonSchema): string | undefined =>
  schema.description ?? schema.anyOf?.map(descriptionOf).find(Boolean);

export function renderFields(fields: Field[]): Html {
  const rows = fields.map(
    ({ name, notes, schema }) =>
      html`<li><b><code>${name}</code></b> ${notes.map((note) => html`<small>${note}</small> `)}${renderSchema(schema)}</li>`,
  );
  return html`${rows.length > 0 && html`<ul class="fields">${rows}</ul>`}`;
}

export function renderSchema(schema: JsonSchema): Html {
  const description = descriptionOf(schema);
  return html`<span class="type">${typeOf(schema)}</span>${description && html`<p>${description}</p>`}${renderFields(fieldsOf(schema))}`;
}
