import { isIP } from 'node:net';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { InputError } from '@bestboard/ranking';
import type { RedisOptions } from 'ioredis';

const SENTINEL_URL = /^redis(s?)\+sentinel:\/\/(?:([^/?]*)@)?([^/?]+)(.*)$/;
const SENTINEL_PORT = 26_379;
const PARAMETERS = ['sentinel_username', 'sentinel_password', 'sentinel_tls'];

/**
 * Clusters and Sentinels mostly name their nodes by IP address, which certificates seldom have.
 * So a node is also trusted if its certificate is for a host that the URL names.
 */
export function tlsFor(hosts: readonly string[]): ConnectionOptions {
  return {
    checkServerIdentity(host, certificate) {
      const errors = [host, ...hosts].map((name) => checkServerIdentity(name, certificate));
      return errors.includes(undefined) ? undefined : errors[0];
    },
  };
}

function isReadable(text: string): boolean {
  try {
    const { username, password, pathname } = new URL(text);
    decodeURIComponent(`${username} ${password} ${pathname}`);
    return true;
  } catch {
    return false;
  }
}

/** `redis://a,b` names several servers, so that one may be down. Gives a URL for each. */
export function urlForEachHost(url: string): string[] {
  const [, start, hosts, rest] = /^(rediss?:\/\/(?:[^/?]*@)?)([^/?]*)(.*)$/.exec(url) ?? [];
  const urls = hosts?.split(',').map((host) => start + host + rest);
  if (urls?.some((each) => !isReadable(each)))
    throw new InputError(
      'REDIS_URL must look like redis://:password@host:6379, with the password percent-encoded',
    );
  return urls ?? [url];
}

const badUrl = (problem: string) =>
  new InputError(
    `REDIS_URL ${problem}; it must look like redis+sentinel://:password@host1:26379,host2:26379/name`,
  );

function readSentinel(address: string): { host: string; port: number } {
  const url = URL.parse(`redis://${address}`);
  if (!url?.hostname) throw badUrl('has a Sentinel that is no host and port');
  const bare = url.hostname.slice(1, -1);
  return { host: isIP(bare) === 6 ? bare : url.hostname, port: Number(url.port || SENTINEL_PORT) };
}

/** Reads `redis[s]+sentinel://[user:password@]host[:port],…/name[/db][?sentinel_…]`. Other URLs give nothing. */
export function readSentinelUrl(text: string): RedisOptions | undefined {
  const [, secure, credentials = '', addresses, rest] = SENTINEL_URL.exec(text) ?? [];
  if (addresses === undefined) return undefined;
  // URL takes only one host.
  const url = `redis://${credentials}@host${rest}`;
  if (!isReadable(url) || /^[^?]*@/.test(rest ?? '')) throw badUrl('needs its password percent-encoded');
  const sentinels = addresses.split(',').map(readSentinel);
  const { username, password, pathname, search } = new URL(url);
  const [, name, db = '0'] = /^\/([^/]+)(?:\/(\d+))?\/?$/.exec(pathname) ?? [];
  if (!name) throw badUrl("lacks the primary's name");
  // A + in a password is no space.
  const parameters = new URLSearchParams(search.replaceAll('+', '%2B'));
  if ([...parameters.keys()].some((key) => !PARAMETERS.includes(key)))
    throw badUrl(`takes no parameter but ${PARAMETERS.join(', ')}`);
  const sentinelTls = parameters.get('sentinel_tls') ?? String(Boolean(secure));
  if (sentinelTls !== 'true' && sentinelTls !== 'false') throw badUrl('needs true or false for sentinel_tls');
  const tls = tlsFor(sentinels.map(({ host }) => host));
  return {
    sentinels,
    name: decodeURIComponent(name),
    db: Number(db),
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
    sentinelUsername: parameters.get('sentinel_username') ?? '',
    sentinelPassword: parameters.get('sentinel_password') ?? '',
    ...(secure && { tls, enableTLSForSentinelMode: true }),
    ...(sentinelTls === 'true' && { sentinelTLS: tls }),
  };
}
