import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as stack from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { testServers } from './shared.ts';

// Servers for the one test file that starts them, and must stop them. Every option may be left out.

/** A new, empty folder, which is removed at the end of the test run. */
export function scratchFolder(): string {
  return mkdtempSync(join(process.env.TEST_SCRATCH_DIR ?? tmpdir(), 'scratch-'));
}

function withDefaults<Options extends Partial<stack.StackOptions>>(options: Options) {
  return {
    ...options,
    dataDir: options.dataDir ?? scratchFolder(),
    log: options.log ?? createLogger('warn'),
  };
}

export function startKafka(options: Partial<stack.KafkaOptions> = {}) {
  return stack.startKafka(withDefaults(options));
}

export function startUnleash(options: Partial<stack.UnleashOptions> = {}) {
  return stack.startUnleash({
    ...withDefaults(options),
    databaseUrl: options.databaseUrl ?? testServers().databaseUrl,
  });
}

export function startRedisCluster(options: Partial<stack.RedisClusterOptions> = {}) {
  return stack.startRedisCluster(withDefaults(options));
}

export function startRedisSentinels(options: Partial<stack.RedisOptions> = {}) {
  return stack.startRedisSentinels(withDefaults(options));
}

// These stay down after `kill()` or `stop()`, until `start()` brings them back with their data.

export function controlPostgres(options: Partial<stack.PostgresOptions> = {}) {
  return stack.controlPostgres(withDefaults(options));
}

export function controlRedis(options: Partial<stack.RedisOptions> = {}) {
  return stack.controlRedis(withDefaults(options));
}

export function controlKafka(options: Partial<stack.KafkaOptions> = {}) {
  return stack.controlKafka(withDefaults(options));
}

export function controlKafkaCluster(options: Partial<stack.StackOptions> = {}) {
  return stack.controlKafkaCluster(withDefaults(options));
}
