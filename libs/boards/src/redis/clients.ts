import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { readSentinelUrl, tlsFor, urlForEachHost } from './address.ts';
import { loadScripts } from './scripts.ts';

export const RECONNECT_MS = 200;
export const TIMEOUT_MS = 5000;
/** For a question that another Sentinel or node can answer as well. */
const LOOKUP_TIMEOUT_MS = 2000;

// Nothing is queued or sent again behind our back: callers know whether a command is safe to repeat.
const FAIL_FAST = {
  protocol: 2,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: TIMEOUT_MS,
  socketTimeout: TIMEOUT_MS,
  disconnectTimeout: RECONNECT_MS,
  disableClientInfo: true,
  // It needs INFO, which many accounts lack.
  enableReadyCheck: false,
} satisfies RedisOptions;

/** For each way in that `url` names, how to make a client. A client connects when told to, and only once. */
export function clientMakers(url: string): (() => Redis)[] {
  const viaSentinel = readSentinelUrl(url);
  const sentinels = viaSentinel?.sentinels ?? [];
  const options = {
    ...FAIL_FAST,
    scripts: loadScripts(),
    lazyConnect: true,
    enableOfflineQueue: false,
    retryStrategy: null,
  };
  if (!viaSentinel) return urlForEachHost(url).map((each) => () => new Redis(each, options));
  let attempts = 0;
  const makeClient = () => {
    // Each is asked first in turn, since one that is cut off from the others names the old primary.
    const first = attempts++ % sentinels.length;
    return new Redis({
      ...options,
      ...viaSentinel,
      sentinels: [...sentinels.slice(first), ...sentinels.slice(0, first)],
      sentinelRetryStrategy: () => null,
      sentinelReconnectStrategy: () => LOOKUP_TIMEOUT_MS,
      sentinelCommandTimeout: LOOKUP_TIMEOUT_MS,
      updateSentinels: false,
      failoverDetector: true,
    });
  };
  return [makeClient];
}

/** A client for the cluster that `seed` belongs to. It follows failovers and reconnects by itself. */
export function joinCluster({ options: { host = '', port, username, password, tls } }: Redis): Cluster {
  const knownNodes = [{ host, port }];
  const cluster = new Cluster(knownNodes, {
    redisOptions: {
      ...FAIL_FAST,
      username,
      password,
      tls: tls && tlsFor([host]),
      commandTimeout: 2 * TIMEOUT_MS,
    },
    scripts: loadScripts(),
    // A certificate is for the name, not for the address that ioredis would put in its place.
    dnsLookup: (name, done) => done(null, name),
    enableReadyCheck: false,
    commandTimeoutIncludesOfflineQueue: true,
    retryDelayOnFailover: 0,
    retryDelayOnClusterDown: 0,
    clusterRetryStrategy: () => RECONNECT_MS,
    slotsRefreshInterval: TIMEOUT_MS,
    slotsRefreshTimeout: LOOKUP_TIMEOUT_MS,
  });
  // After losing every connection it starts from this list, and by then the seed may be gone.
  return cluster.on('refresh', () => {
    const nodes = cluster.nodes().map(({ options }) => ({ host: options.host ?? host, port: options.port }));
    knownNodes.splice(1, knownNodes.length, ...nodes);
  });
}
