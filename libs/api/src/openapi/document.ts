import { z } from 'zod';
import { accessRuleOf } from '../access/rules.ts';
import { type ErrorCode, STATUS_BY_CODE } from '../http/envelope.ts';
import { failureSchema } from '../replies.ts';
import { administering, operating } from './admin-operations.ts';
import { type Operation, type OperationGroup, SECURITY_SCHEMES } from './operation.ts';
import { convertSchemas, type JsonSchema } from './schemas.ts';
import { reading, sending } from './shop-operations.ts';

const GROUPS = [reading, sending, administering, operating];

const ERROR_MEANINGS: Record<ErrorCode, string> = {
  BAD_REQUEST: 'The message names the faulty field or value, and the choices',
  UNAUTHORIZED: 'The key or signature is missing, wrong or revoked, or the key has another role',
  NOT_FOUND: 'There is no such thing',
  METHOD_NOT_ALLOWED: 'The Allow header lists the methods that the path takes',
  TOO_LARGE: 'The body has too many bytes or entries, and nothing of it was taken',
  UNSUPPORTED_ENCODING: 'The body is compressed',
  INTERNAL: "bestboard failed, and the cause is in the server's log",
  UNAVAILABLE: 'A store is down or behind. Send the request again after Retry-After',
};

type JsonOf = (schema: z.ZodType) => JsonSchema;

function parametersIn(place: 'query' | 'header', { properties = {}, required = [] }: JsonSchema) {
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as JsonSchema;
    return { name, in: place, required: required.includes(name), description, schema };
  });
}

function envelopeOf(data: JsonSchema): JsonSchema {
  const meta: JsonSchema = {
    type: 'object',
    properties: { result: { const: 'SUCCESS' } },
    required: ['result'],
  };
  return { type: 'object', properties: { meta, data }, required: ['meta', 'data'] };
}

/** Any one of these will do. An empty one stands for no key. */
function securityOf({ route, signature }: Operation): Record<string, never[]>[] {
  const { roles, keyless } = accessRuleOf(route);
  const keys = roles.map((role) => ({ [`${role}Key`]: [] }));
  if (signature) return [...keys, { [signature]: [] }];
  return keyless && keys.length > 0 ? [{}, ...keys] : keys;
}

function describeOperation(operation: Operation, group: OperationGroup, jsonOf: JsonOf) {
  const { id, route, summary, description, query, headers, body, reply } = operation;
  const security = securityOf(operation);
  const parameters = [
    ...[...route.matchAll(/{(\w+)}/g)].map(([, name = '']) => ({
      name,
      in: 'path',
      required: true,
      description: 'Percent-encoded',
      schema: { type: 'string' } as JsonSchema,
    })),
    ...(query ? parametersIn('query', jsonOf(query)) : []),
    ...(headers ? parametersIn('header', jsonOf(headers)) : []),
  ];
  const errors: ErrorCode[] = [...(operation.errors ?? []), 'INTERNAL', 'UNAVAILABLE'];
  if (parameters.length > 0 || body) errors.push('BAD_REQUEST');
  if (security.length > 0) errors.push('UNAUTHORIZED');
  if (body) errors.push('TOO_LARGE', 'UNSUPPORTED_ENCODING');
  const content: Record<string, { schema?: JsonSchema }> =
    typeof reply === 'string'
      ? { [reply]: {} }
      : { 'application/json': { schema: envelopeOf(jsonOf(reply)) } };

  return {
    operationId: id,
    tags: [group.name],
    summary,
    description,
    security,
    parameters,
    requestBody: body && {
      required: true,
      content: { 'application/json': { schema: jsonOf(body), example: operation.example } },
    },
    responses: {
      200: { description: 'Success', content },
      ...Object.fromEntries(
        errors.map((code) => [STATUS_BY_CODE[code], { $ref: `#/components/responses/${code}` }]),
      ),
    },
  };
}

export type DescribedOperation = ReturnType<typeof describeOperation>;
export type OpenApiDocument = ReturnType<typeof createOpenApiDocument>;

export function createOpenApiDocument(version: string) {
  const { components, jsonOf } = convertSchemas(
    GROUPS.flatMap(({ operations }) => operations)
      .flatMap(({ query, headers, body, reply }) => [query, headers, body, reply])
      .filter((schema) => schema instanceof z.ZodType),
  );
  const paths: Record<string, Record<string, DescribedOperation>> = {};
  for (const group of GROUPS) {
    for (const operation of group.operations) {
      const [method = '', path = ''] = operation.route.split(' ');
      paths[path] = { ...paths[path], [method.toLowerCase()]: describeOperation(operation, group, jsonOf) };
    }
  }
  const failure = { 'application/json': { schema: jsonOf(failureSchema) } };
  return {
    openapi: '3.1.0',
    info: {
      title: 'bestboard API',
      version,
      description:
        'Real-time product rankings for an online shop. A reply is {"meta": {"result": "SUCCESS"}, "data": …}, or {"meta": {"result": "FAIL", "errorCode": …, "message": …}}. Send a key as "Authorization: Bearer KEY"; "bestboard keys create" makes one.',
      license: { name: 'MIT', identifier: 'MIT' },
    },
    // Relative to this document, so it holds behind a proxy's path too.
    servers: [{ url: '.' }],
    tags: GROUPS.map(({ name, description }) => ({ name, description })),
    paths,
    components: {
      schemas: components,
      responses: Object.fromEntries(
        Object.entries(ERROR_MEANINGS).map(([code, description]) => [
          code,
          { description, content: failure },
        ]),
      ),
      securitySchemes: SECURITY_SCHEMES,
    },
  };
}
