import { setTimeout as delay } from 'node:timers/promises';
import type { Status } from '@bestboard/api';
import { probeRedis, type RedisConnection } from '@bestboard/boards';
import { assertWritable, type Ledger, readHead } from '@bestboard/ledger';
import { describeError } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';

export type Dependency = Status['dependencies'][number];
export type Store = 'PostgreSQL' | 'Redis';
export type ProbeStore = (store: Store, patienceSeconds?: number) => Promise<Dependency>;

const PATIENCE_SECONDS = 3;
/** A probe writes, and anyone may ask for one. */
const REUSE_MS = 1000;

/** A store is up if it can be written. */
export function createStoreProbe(ledger: Ledger, redis: RedisConnection): ProbeStore {
  const probes: Record<Store, () => Promise<unknown>> = {
    async PostgreSQL() {
      await readHead(ledger.db);
      await assertWritable(ledger.db).catch((error) => {
        throw new Error(`cannot be written: ${describeError(error)}`);
      });
    },
    Redis: () => probeRedis(redis, ledger.boardSpace),
  };
  const states = new LRUCache<Store, Dependency>({
    max: 2,
    ttl: REUSE_MS,
    fetchMethod: (name) =>
      probes[name]().then(
        () => ({ name, state: 'up' }),
        (error) => ({ name, state: 'down', detail: describeError(error) }),
      ),
  });
  return (name, patienceSeconds = PATIENCE_SECONDS) => {
    const silent: Dependency = { name, state: 'down', detail: `no answer in ${patienceSeconds} s` };
    return Promise.race([states.forceFetch(name), delay(patienceSeconds * 1000, silent, { ref: false })]);
  };
}
