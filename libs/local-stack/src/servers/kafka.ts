import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installKafka } from '../programs/kafka-programs.ts';
import { serverIdentity } from '../supervision/identity.ts';
import { logFile } from '../supervision/server-process.ts';
import type { ServerSpec, StackOptions } from '../supervision/server-spec.ts';
import { controlServer, holdServer, type ServerControl } from '../supervision/supervise.ts';
import { privateFolder } from '../system/folders.ts';
import { LOOPBACK } from '../system/network.ts';
import { run } from '../system/run.ts';
import { describeSecurity, ensureCertificate, type KafkaSecurity, scramArguments } from './kafka-security.ts';
import { type ClusterSeat, kafkaProperties, LISTENERS } from './kafka-settings.ts';

const PROPERTIES_FILE = 'server.properties';
const LOG_STARTUP = '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info';

export interface KafkaOptions extends StackOptions {
  /** Adds TLS and SASL listeners, and an authorizer. Must be set from the folder's first start on. */
  secure?: boolean;
}

export interface KafkaServer {
  /** Plain text, on loopback. Topics are made on first use, with three partitions. */
  brokers: string[];
  /** Present if `secure` was asked for. */
  security?: KafkaSecurity;
  stop(): Promise<void>;
}

/** The data folder's Kafka broker: shared with other processes, and restarted if it dies. */
export async function startKafka(options: KafkaOptions): Promise<KafkaServer> {
  const { spec, brokers, security } = await describeKafka(options);
  return { brokers, security, stop: await holdServer(spec, options.log) };
}

/** A broker that stays down once killed, for fault tests. */
export async function controlKafka(options: KafkaOptions): Promise<KafkaServer & ServerControl> {
  const { spec, brokers, security } = await describeKafka(options);
  return { brokers, security, ...(await controlServer(spec)) };
}

export async function describeKafka({ dataDir, log, secure }: KafkaOptions, seat?: ClusterSeat) {
  const folder = privateFolder(dataDir, 'kafka');
  const { ports, secrets } = await serverIdentity(folder, {
    ports: LISTENERS,
    secrets: ['clusterId', 'sasl'],
  });
  const password = secure ? secrets.sasl : undefined;
  const spec: ServerSpec = {
    name: 'Kafka',
    folder,
    stopSignal: 'SIGTERM',
    async prepare() {
      const { program, args } = await installKafka(log);
      if (secure) await ensureCertificate(folder);
      writeFileSync(join(folder, PROPERTIES_FILE), kafkaProperties(ports, password, seat));
      // Formatting writes this file last.
      if (!existsSync(join(folder, 'data', 'meta.properties'))) {
        rmSync(join(folder, 'data'), { recursive: true, force: true });
        const format = [
          'format',
          '--config',
          PROPERTIES_FILE,
          '--cluster-id',
          (seat ?? secrets).clusterId.slice(0, 22),
        ];
        const users = password ? scramArguments(password) : [];
        await run(program, [...args, 'kafka.tools.StorageTool', ...format, ...users], { cwd: folder });
      }
      return { program, args: [...args, LOG_STARTUP, 'kafka.Kafka', PROPERTIES_FILE] };
    },
    isReady: async () => readFileSync(logFile({ folder }), 'utf8').includes('Kafka Server started'),
  };
  return {
    spec,
    controllerPort: ports.controller,
    brokers: [`${LOOPBACK}:${ports.plain}`],
    security: password ? describeSecurity(folder, ports, password) : undefined,
  };
}
