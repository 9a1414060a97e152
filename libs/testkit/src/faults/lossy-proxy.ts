import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const LOOPBACK = '127.0.0.1';

export interface LossyProxy {
  /** The server's URL, with the proxy's port. */
  url: string;
  /** Asked about each request. If true, the server gets it, and the connection is cut in place of the reply. */
  losesReplyTo: (request: Buffer) => boolean;
  lostReplies: number;
  /** The open connections carry nothing from now on, not even their end. With `andNewOnes`, so do later ones. */
  silence(andNewOnes?: boolean): void;
  /** Sends new connections to another server on loopback, as a host name does after a failover. */
  redirect(serverUrl: string): void;
  close(): void;
}

/** A TCP proxy to a server on loopback, or to a PostgreSQL's socket. */
export async function startLossyProxy(serverUrl: string): Promise<LossyProxy> {
  const url = new URL(serverUrl);
  const port = Number(url.port);
  const folder = url.searchParams.get('host');
  let target = folder ? { path: `${folder}/.s.PGSQL.${port}` } : { host: LOOPBACK, port, noDelay: true };
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();
  let silencesNewOnes = false;
  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect(target);
    if (silencesNewOnes) silenced.add(client);
    const cut = () => {
      if (silenced.has(client)) return;
      sockets.delete(client.destroy());
      // A reset could overtake the last request, which the server must still get.
      server.end();
      if (server.destroyed) sockets.delete(server);
    };
    for (const socket of [client, server])
      sockets.add(socket.on('error', cut).on('end', cut).on('close', cut));
    let isDoomed = false;
    client.on('data', (request) => {
      if (silenced.has(client)) return;
      isDoomed ||= proxy.losesReplyTo(request);
      server.write(request);
    });
    server.on('data', (reply) => {
      if (silenced.has(client)) return;
      if (!isDoomed) return client.write(reply);
      if (!client.destroyed) proxy.lostReplies++;
      return cut();
    });
  });
  await once(listener.listen(0, LOOPBACK), 'listening');
  url.port = String((listener.address() as AddressInfo).port);
  if (folder) url.hostname = LOOPBACK;
  url.searchParams.delete('host');
  const proxy: LossyProxy = {
    url: url.href,
    losesReplyTo: () => false,
    lostReplies: 0,
    silence(andNewOnes = false) {
      silencesNewOnes = andNewOnes;
      for (const socket of sockets) silenced.add(socket);
    },
    redirect(otherUrl) {
      target = { host: LOOPBACK, port: Number(new URL(otherUrl).port), noDelay: true };
    },
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return proxy;
}
