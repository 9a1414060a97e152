import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from '../system/network.ts';
import { run } from '../system/run.ts';
import { CERTIFICATE_FILE, KEY_FILE, KEYSTORE_FILE, type Listener, SASL_USER } from './kafka-settings.ts';

export interface KafkaSecurity {
  tlsBrokers: string[];
  /** TLS that also asks for a client certificate. */
  mutualTlsBrokers: string[];
  /** PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512, without and with TLS. */
  saslBrokers: string[];
  saslTlsBrokers: string[];
  username: string;
  password: string;
  /** Self-signed, in PEM: the authority to trust and, with `keyFile`, a client certificate too. */
  certificateFile: string;
  keyFile: string;
}

export function describeSecurity(
  folder: string,
  ports: Record<Listener, number>,
  password: string,
): KafkaSecurity {
  const brokers = (listener: Listener) => [`${LOOPBACK}:${ports[listener]}`];
  return {
    tlsBrokers: brokers('tls'),
    mutualTlsBrokers: brokers('mtls'),
    saslBrokers: brokers('sasl'),
    saslTlsBrokers: brokers('sasltls'),
    username: SASL_USER,
    password,
    certificateFile: join(folder, CERTIFICATE_FILE),
    keyFile: join(folder, KEY_FILE),
  };
}

export async function ensureCertificate(folder: string): Promise<void> {
  if (existsSync(join(folder, KEYSTORE_FILE))) return;
  const subject = ['-subj', '/CN=localhost', '-addext', `subjectAltName=DNS:localhost,IP:${LOOPBACK}`];
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', KEY_FILE];
  await run('openssl', ['req', '-x509', '-days', '3650', ...subject, ...key, '-out', CERTIFICATE_FILE], {
    cwd: folder,
  });
  const parts = [KEY_FILE, CERTIFICATE_FILE].map((name) => readFileSync(join(folder, name)));
  writeFileSync(join(folder, KEYSTORE_FILE), Buffer.concat(parts));
}

/** Arguments for formatting the storage, which is where SCRAM users are declared. */
export function scramArguments(password: string): string[] {
  return [256, 512].flatMap((bits) => [
    '--add-scram',
    `SCRAM-SHA-${bits}=[name=${SASL_USER},password=${password}]`,
  ]);
}
