import { CERTIFICATE_FILE } from '../system/certificate.ts';
import { LOOPBACK } from '../system/network.ts';

export const SASL_USER = 'bestboard';
export const KEYSTORE_FILE = 'keystore.pem';

const PROTOCOLS = {
  controller: 'PLAINTEXT',
  plain: 'PLAINTEXT',
  tls: 'SSL',
  mtls: 'SSL',
  sasl: 'SASL_PLAINTEXT',
  sasltls: 'SASL_SSL',
};
export type Listener = keyof typeof PROTOCOLS;
export const LISTENERS = Object.keys(PROTOCOLS) as Listener[];

/** One of several nodes. Each is a broker and a controller, and holds a replica of everything. */
export interface ClusterSeat {
  clusterId: string;
  /** From 1. */
  nodeId: number;
  controllerPorts: number[];
}

/** server.properties for one node that is both broker and controller. Paths are relative to its folder. */
export function kafkaProperties(
  ports: Record<Listener, number>,
  saslPassword: string | undefined,
  seat?: ClusterSeat,
): string {
  const { nodeId = 1, controllerPorts = [ports.controller] } = seat ?? {};
  const replicas = controllerPorts.length;
  const open: Listener[] = saslPassword ? LISTENERS : ['controller', 'plain'];
  const addresses = open.map((name) => `${name.toUpperCase()}://${LOOPBACK}:${ports[name]}`).join();
  const settings = {
    'node.id': nodeId,
    'process.roles': 'broker,controller',
    'log.dirs': 'data',
    listeners: addresses,
    'advertised.listeners': addresses,
    'listener.security.protocol.map': open.map((name) => `${name.toUpperCase()}:${PROTOCOLS[name]}`).join(),
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': 'PLAIN',
    'controller.quorum.voters': controllerPorts
      .map((port, index) => `${index + 1}@${LOOPBACK}:${port}`)
      .join(),
    'num.partitions': 3,
    'default.replication.factor': replicas,
    'min.insync.replicas': Math.ceil(replicas / 2),
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': replicas,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,
    'group.initial.rebalance.delay.ms': 0,
    // After kill -9 the broker can register again only once its old session has run out.
    'broker.heartbeat.interval.ms': 500,
    'broker.session.timeout.ms': 4000,
    'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
    'num.network.threads': 1,
    'num.io.threads': 2,
    ...(saslPassword ? securitySettings(saslPassword) : {}),
  };
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');
}

function securitySettings(password: string): Record<string, string> {
  const scram = 'org.apache.kafka.common.security.scram.ScramLoginModule required;';
  const logins = {
    plain: `org.apache.kafka.common.security.plain.PlainLoginModule required user_${SASL_USER}="${password}";`,
    'scram-sha-256': scram,
    'scram-sha-512': scram,
  };
  const jaas = ['sasl', 'sasltls'].flatMap((listener) =>
    Object.entries(logins).map(([name, login]) => [
      `listener.name.${listener}.${name}.sasl.jaas.config`,
      login,
    ]),
  );
  return {
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': KEYSTORE_FILE,
    'ssl.truststore.type': 'PEM',
    'ssl.truststore.location': CERTIFICATE_FILE,
    'listener.name.mtls.ssl.client.auth': 'required',
    'sasl.enabled.mechanisms': Object.keys(logins).join().toUpperCase(),
    ...Object.fromEntries(jaas),
    // ACLs bind those who log in, on whatever has any.
    'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
    'allow.everyone.if.no.acl.found': 'true',
    'super.users': 'User:ANONYMOUS',
  };
}
