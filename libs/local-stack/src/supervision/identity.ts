import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../system/lock.ts';
import { freePort } from '../system/network.ts';
import { isAnyonePresent } from '../system/presence.ts';
import { usersPresence } from './server-process.ts';

export interface Identity<Port extends string, Secret extends string> {
  ports: Record<Port, number>;
  secrets: Record<Secret, string>;
}

export function randomSecret(): string {
  return randomBytes(24).toString('hex');
}

/**
 * A server's ports and secrets, chosen once and kept in its folder, so that all of its users agree
 * on them. A port changes only if another program took it while the server was stopped.
 */
export function serverIdentity<Port extends string, Secret extends string>(
  folder: string,
  names: { ports: readonly Port[]; secrets: readonly Secret[] },
): Promise<Identity<Port, Secret>> {
  const file = join(folder, 'identity.json');
  return withLock(folder, async () => {
    const identity: Identity<Port, Secret> = existsSync(file)
      ? JSON.parse(readFileSync(file, 'utf8'))
      : { ports: {}, secrets: {} };
    if (isAnyonePresent(usersPresence(folder))) return identity;
    for (const name of names.ports) identity.ports[name] = await freePort(identity.ports[name]);
    for (const name of names.secrets) identity.secrets[name] ??= randomSecret();
    writeFileSync(`${file}.new`, `${JSON.stringify(identity, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
    return identity;
  });
}
