import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type NetConnectOpts } from 'node:net';

export const LOOPBACK = '127.0.0.1';
const REPLY_TIMEOUT_MS = 2000;

// Below the ports that systems hand to outgoing connections, which could take a stopped server's.
const PORT_RANGE = [20_000, 32_000] as const;
const handedOut = new Set<number>();

/** A loopback port that is free now: `preferred` if it is. */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred;
  while (port === undefined || !(await isFree(port))) {
    port = randomInt(...PORT_RANGE);
    if (handedOut.has(port)) port = undefined;
  }
  handedOut.add(port);
  return port;
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
  await once(server.close(), 'close');
  return true;
}

/** Whether something listens at `address` and, if given an exchange, answers as expected. */
export function answers(
  address: NetConnectOpts,
  exchange?: { send: string; expect: string },
): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(address);
    const finish = (answered: boolean) => {
      socket.destroy();
      resolve(answered);
    };
    socket.setTimeout(REPLY_TIMEOUT_MS);
    for (const event of ['error', 'timeout', 'close']) socket.on(event, () => finish(false));
    socket.on('connect', () => (exchange ? socket.write(exchange.send) : finish(true)));
    socket.setEncoding('utf8').on('data', (reply: string) => finish(reply.includes(exchange?.expect ?? '')));
  });
}
