import { cpSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Logger, shippedFile } from '@bestboard/runtime';
import { run } from '../system/run.ts';
import { cached, fingerprint } from './cache.ts';
import { findProgram, majorVersion, type Requirement } from './find-program.ts';

const NODE: Requirement = {
  title: 'Node.js 22 or later, for Unleash',
  executables: ['node'],
  folders: () => [dirname(process.execPath)],
  accepts: async (path) => (await majorVersion(path)) >= 22,
  conda: { cacheName: 'nodejs-22', spec: 'nodejs=22' },
  brew: 'node',
};

/** Installs what is missing, and returns the command that runs the Unleash server. */
export async function installUnleash(log: Logger): Promise<{ program: string; args: string[] }> {
  const program = await findProgram(NODE, log);
  const pins = shippedFile('libs/local-stack/pins/unleash');
  const name = `unleash-${fingerprint(readFileSync(join(pins, 'package-lock.json'), 'utf8'))}`;
  const tool = await cached(name, async (folder) => {
    log.info('Installing the Unleash server from npm (190 MB, once)');
    cpSync(pins, folder, { recursive: true });
    await run('npm', ['ci', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: folder,
      env: { ...process.env, PATH: [dirname(program), process.env.PATH].join(delimiter) },
    });
  });
  return { program, args: [join(tool, 'node_modules/unleash-server/dist/server.js')] };
}
