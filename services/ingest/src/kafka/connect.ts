import type { Socket } from 'node:net';
import { describeError } from '@bestboard/runtime';
import type { Cluster } from 'kafkajs';
import { createCluster, type KafkaSettings } from './client.ts';
import { unlessAborted } from './waits.ts';

/** A connection on which nothing moves for this long is closed, and its requests fail. A slow one is left alone. */
export const SILENCE_LIMIT_MS = 12_000;

export interface Connections {
  cluster: Cluster;
  /** At once, whatever the brokers do. Requests under way fail, and so do later ones. */
  close(): void;
}

function connectionsThrough(address: string, settings: KafkaSettings): Connections {
  const sockets = new Set<Socket>();
  let isClosed = false;
  const cut = (socket: Socket) => socket.destroy(new Error('closed by bestboard'));
  const cluster = createCluster({ ...settings, brokers: [address] }, (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
    // kafkajs hears the timeout too, but would wait for the other end to close.
    socket.setTimeout(SILENCE_LIMIT_MS, () => socket.destroy());
    if (isClosed) cut(socket);
  });
  return {
    cluster,
    close() {
      isClosed = true;
      sockets.forEach(cut);
    },
  };
}

/** Through whichever address answers first. kafkajs would try only the first three, and stay with one that is silent. */
export async function connect(settings: KafkaSettings, signal: AbortSignal): Promise<Connections> {
  const candidates = settings.brokers.map((address) => connectionsThrough(address, settings));
  let first: Connections | undefined;
  try {
    const attempts = candidates.map((candidate) => candidate.cluster.connect().then(() => candidate));
    first = await unlessAborted(Promise.any(attempts), signal);
    return first;
  } catch (error) {
    if (!(error instanceof AggregateError)) throw error;
    throw new Error([...new Set(error.errors.map(describeFailure))].join('; '));
  } finally {
    for (const candidate of candidates) if (candidate !== first) candidate.close();
  }
}

/** With the broker's address, which a timeout's message lacks. */
export function describeFailure(error: unknown): string {
  const message = describeError(error);
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const address = 'broker' in cause && String(cause.broker);
    if (address && !message.includes(address)) return `${message} (${address})`;
  }
  return message;
}
