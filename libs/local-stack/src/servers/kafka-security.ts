import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { certificateIn, makeCertificate } from '../system/certificate.ts';
import { LOOPBACK } from '../system/network.ts';
import { KEYSTORE_FILE, type Listener, SASL_USER } from './kafka-settings.ts';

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
    ...certificateIn(folder),
  };
}

export async function ensureCertificate(folder: string): Promise<void> {
  if (existsSync(join(folder, KEYSTORE_FILE))) return;
  const { certificateFile, keyFile } = await makeCertificate(folder, `DNS:localhost,IP:${LOOPBACK}`);
  const parts = [keyFile, certificateFile].map((file) => readFileSync(file));
  writeFileSync(join(folder, KEYSTORE_FILE), Buffer.concat(parts));
}

/** Arguments for formatting the storage, which is where SCRAM users are declared. */
export function scramArguments(password: string): string[] {
  return [256, 512].flatMap((bits) => [
    '--add-scram',
    `SCRAM-SHA-${bits}=[name=${SASL_USER},password=${password}]`,
  ]);
}
