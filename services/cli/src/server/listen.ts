import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import { Histogram, type Registry } from 'prom-client';
import { refuseUnparsable } from './unparsable-request.ts';

export interface Listener {
  url: string;
  /** Takes no more connections, and resolves once the requests in progress are answered. */
  drain(): Promise<void>;
}

const DRAIN_TIMEOUT_MS = 20_000;
/** Longer than load balancers keep an idle connection, so that they never write to one we have just closed. */
const KEEP_ALIVE_MS = 75_000;
const REQUEST_TIMEOUT_MS = 60_000;
const MAX_HEADER_BYTES = 32 * 1024;

const ROUTE_GROUPS = [
  ['/api/v1/rankings', 'list'],
  ['/api/v1/best/', 'list'],
  ['/api/v1/events', 'events'],
  ['/api/v1/admin/', 'admin'],
  ['/api/', 'other-api'],
] as const;

export async function listen(
  handle: RequestListener,
  host: string,
  port: number,
  metrics: Registry,
): Promise<Listener> {
  const latency = new Histogram({
    name: 'bestboard_http_request_seconds',
    help: 'Time to answer a request',
    labelNames: ['route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10],
    registers: [metrics],
  });
  let draining = false;
  const options = {
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    maxHeaderSize: MAX_HEADER_BYTES,
  };
  const server = createServer(options, (request, response) => {
    const startedMs = performance.now();
    if (draining) response.setHeader('connection', 'close');
    response.on('finish', () => {
      const route = ROUTE_GROUPS.find(([prefix]) => request.url?.startsWith(prefix))?.[1] ?? 'other';
      latency.observe({ route, status: response.statusCode }, (performance.now() - startedMs) / 1000);
    });
    handle(request, response);
  });
  server.on('clientError', refuseUnparsable);
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((error) => {
    throw new InputError(`cannot listen on ${host}:${port} (${describeError(error)}); set HOST or PORT`);
  });

  const { address, family, port: boundPort } = server.address() as AddressInfo;
  const shownHost = ['0.0.0.0', '::'].includes(address)
    ? 'localhost'
    : family === 'IPv6'
      ? `[${address}]`
      : address;
  return {
    url: `http://${shownHost}:${boundPort}`,
    async drain() {
      draining = true;
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_TIMEOUT_MS);
      await new Promise((closed) => server.close(closed));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
