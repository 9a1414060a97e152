import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const LOOPBACK = '127.0.0.1';

export interface LossyProxy {
  /** The server's URL, with the proxy's port. */
  url: string;
  /** Asked about each request. If true, the server gets it, and the connection is cut in place of the reply. */
  losesReplyTo: (request: Buffer) => boolean;
  lostReplies: number;
  close(): void;
}

/** A TCP proxy to a server on loopback. */
export async function startLossyProxy(serverUrl: string): Promise<LossyProxy> {
  const url = new URL(serverUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: LOOPBACK, port, noDelay: true });
    const cut = () => {
      for (const socket of [client, server]) sockets.delete(socket.destroy());
    };
    for (const socket of [client, server]) sockets.add(socket.on('error', cut).on('close', cut));
    let isDoomed = false;
    client.on('data', (request) => {
      isDoomed ||= proxy.losesReplyTo(request);
      server.write(request);
    });
    server.on('data', (reply) => {
      if (!isDoomed) return client.write(reply);
      proxy.lostReplies++;
      return cut();
    });
  });
  await once(listener.listen(0, LOOPBACK), 'listening');
  url.port = String((listener.address() as AddressInfo).port);
  const proxy: LossyProxy = {
    url: url.href,
    losesReplyTo: () => false,
    lostReplies: 0,
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return proxy;
}
