import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type NetConnectOpts } from 'node:net';

export const LOOPBACK = '127.0.0.1';
const REPLY_TIMEOUT_MS = 2000;

/** A loopback port that is free now. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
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
