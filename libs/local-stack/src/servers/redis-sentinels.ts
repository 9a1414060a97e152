import { join } from 'node:path';
import { randomSecret } from '../supervision/identity.ts';
import { LOOPBACK } from '../system/network.ts';
import { poll } from '../system/poll.ts';
import { controlRedis, type RedisControl, type RedisOptions } from './redis.ts';

const NAME = 'shop';
const DOWN_AFTER_MS = 1000;
const FORMATION_TIMEOUT_MS = 60_000;

export interface RedisSentinels {
  /** As `REDIS_URL` takes it. The Sentinel has a password of its own. */
  url: string;
  primary: RedisControl;
  replica: RedisControl;
  sentinel: RedisControl;
  stop(): Promise<void>;
}

/** A primary, its replica and one Sentinel. Several would have to elect a leader, which can take any time. */
export async function startRedisSentinels(options: RedisOptions): Promise<RedisSentinels> {
  const [password, sentinelPassword] = [randomSecret(), randomSecret()];
  const servers: RedisControl[] = [];
  const stop = async () => {
    await Promise.all(servers.map((server) => server.stop()));
  };
  const start = async (name: string, own: Partial<RedisOptions>) => {
    const dataDir = join(options.dataDir, name);
    const server = await controlRedis({ ...options, dataDir, tcp: true, password, ...own });
    servers.push(server);
    return server;
  };
  const until = async (reply: () => Promise<unknown>, text: string) => {
    if (!(await poll(async () => String(await reply()).includes(text), FORMATION_TIMEOUT_MS)))
      throw new Error('The Redis replica did not come up.');
  };
  try {
    const settings = { masterauth: password, ...options.settings };
    const primary = await start('primary', { settings });
    const address = `${LOOPBACK} ${new URL(primary.url).port}`;
    const replica = await start('replica', { settings: { ...settings, replicaof: address } });
    await until(() => replica.command('INFO', 'replication'), 'master_link_status:up');
    const sentinel = await start('sentinel', {
      isSentinel: true,
      password: sentinelPassword,
      settings: {
        'sentinel monitor': `${NAME} ${address} 1`,
        'sentinel auth-pass': `${NAME} ${password}`,
        'sentinel down-after-milliseconds': `${NAME} ${DOWN_AFTER_MS}`,
      },
    });
    await until(() => sentinel.command('SENTINEL', 'REPLICAS', NAME), 'master-link-status,ok');
    const { protocol, host } = new URL(sentinel.url);
    const url = `${protocol.slice(0, -1)}+sentinel://:${password}@${host}/${NAME}?sentinel_password=${sentinelPassword}`;
    return { url, primary, replica, sentinel, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
