import { join } from 'node:path';
import { run } from './run.ts';

export const CERTIFICATE_FILE = 'certificate.pem';

/** Self-signed, in PEM, so it is its own authority. */
export interface Certificate {
  certificateFile: string;
  keyFile: string;
}

export function certificateIn(folder: string): Certificate {
  return { certificateFile: join(folder, CERTIFICATE_FILE), keyFile: join(folder, 'key.pem') };
}

/** `names` are those that it is valid for, such as `DNS:localhost,IP:127.0.0.1`. */
export async function makeCertificate(folder: string, names: string): Promise<Certificate> {
  const files = certificateIn(folder);
  const subject = ['-subj', '/CN=localhost', '-addext', `subjectAltName=${names}`];
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', files.keyFile];
  await run('openssl', ['req', '-x509', '-days', '3650', ...subject, ...key, '-out', files.certificateFile]);
  return files;
}
