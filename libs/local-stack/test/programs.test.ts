import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createLogger } from '@bestboard/runtime';
import { scratchFolder } from '@bestboard/testkit';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { cached } from '../src/programs/cache.ts';
import { findProgram, majorVersion } from '../src/programs/find-program.ts';
import { downloadJars } from '../src/programs/kafka-programs.ts';

afterEach(() => vi.unstubAllEnvs());

function folderWithProgram(version: string): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'server'), `#!/bin/sh\necho 'Server v=${version} bits=64'\n`, { mode: 0o700 });
  return folder;
}

test('a program that is too old is passed over, and with none the user gets the command to run', async () => {
  const requirement = {
    title: 'Server 7',
    executables: ['server'],
    accepts: async (path: string) => (await majorVersion(path)) >= 7,
    conda: { cacheName: 'server', spec: 'server' },
    brew: 'server',
  };
  const [old, recent] = [folderWithProgram('6.2.14'), folderWithProgram('10.0.1')];
  vi.stubEnv('PATH', `${old}:${recent}`);
  expect(await findProgram(requirement, createLogger('silent'))).toBe(join(recent, 'server'));
  vi.stubEnv('PATH', old);
  await expect(findProgram(requirement, createLogger('silent'))).rejects.toThrow(
    /needs Server 7.* install .*server/s,
  );
});

test('an install that broke off is made again from nothing, once', async () => {
  vi.stubEnv('BESTBOARD_CACHE_DIR', scratchFolder());
  const install = (file: string) =>
    vi.fn(async (folder: string) => {
      mkdirSync(folder);
      writeFileSync(join(folder, file), '');
      if (file === 'half') throw new Error('Disk full');
    });
  await expect(cached('tool', install('half'))).rejects.toThrow('Disk full');
  const whole = install('whole');
  const [folder] = await Promise.all([cached('tool', whole), cached('tool', whole)]);
  expect(whole).toHaveBeenCalledOnce();
  expect(readdirSync(folder)).toEqual(['.installed', 'whole']);
});

test('a jar is kept only if it matches its checksum', async () => {
  const mirror = createServer((_, response) => response.end('jar')).listen(0, '127.0.0.1');
  onTestFinished(() => void mirror.close());
  await once(mirror, 'listening');
  const url = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`;
  const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
  const folder = scratchFolder();
  await downloadJars({ 'a/good.jar': sha256('jar') }, folder, url);
  await expect(downloadJars({ 'a/bad.jar': sha256('other') }, folder, url)).rejects.toThrow(
    /bad.jar.*checksum/,
  );
  expect(readdirSync(folder)).toEqual(['good.jar']);
});
