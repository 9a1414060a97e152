import { once } from 'node:events';
import { createServer } from 'node:http';
import avro from 'avsc';
import { onTestFinished } from 'vitest';

/** A value in Confluent's framing. */
export function framed(schemaId, body) {
  const header = Buffer.alloc(5);
  header.writeUInt32BE(schemaId, 1);
  return Buffer.concat([header, Buffer.from(body)]);
}

export const asAvro = (schema, value) => avro.Type.forSchema(schema).toBuffer(value);

/** Serves `replies` by path, to the user `key` with the password `secret`. Set `status` to have it fail. */
export async function startRegistry(replies) {
  const registry = { status: 200, asked: [], environment: {} };
  const server = createServer(({ url, headers }, response) => {
    const { pathname } = new URL(url, 'http://127.0.0.1');
    const reply = replies[pathname];
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    registry.asked.push(pathname);
    if (headers.authorization !== `Basic ${btoa('key:secret')}`) answer(401, { error_code: 401 });
    else if (registry.status !== 200) answer(registry.status, { error_code: registry.status });
    else if (reply) answer(200, { ...reply, schema: JSON.stringify(reply.schema) });
    else answer(404, { error_code: 40403, message: 'Schema not found' });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  registry.environment = {
    KAFKA_SCHEMA_REGISTRY_URL: `http://127.0.0.1:${Object(server.address()).port}`,
    KAFKA_SCHEMA_REGISTRY_USERNAME: 'key',
    KAFKA_SCHEMA_REGISTRY_PASSWORD: 'secret',
  };
  return registry;
}
