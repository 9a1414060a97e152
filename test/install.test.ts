// The suite installs the tarball on this Node. `npm run test:install` adds the git URL (of HEAD) and other Nodes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findProgram, run } from '@bestboard/local-stack';
import { createLogger, shippedFile } from '@bestboard/runtime';
import { scratchFolder } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = shippedFile('.');
const OLDEST_NODE = '20.19';
const LTS_NODE = '26';
const CASES = process.env.INSTALL_MATRIX
  ? [OLDEST_NODE, LTS_NODE].flatMap((version) => ['tarball', 'git URL'].map((source) => [source, version]))
  : [['tarball', process.versions.node]];

const SHIPPED = [
  /^services\/cli\/dist\/LICENSES\.txt$/,
  /^(package\.json|LICENSE|README\.md)$/,
  /^config\/.+\.(json|ya?ml)$/,
  /^libs\/boards\/lua\/.+\.lua$/,
  /^libs\/client\/dist\/.+\.(js|d\.ts)$/,
  /^libs\/local-stack\/pins\/unleash\/package(-lock)?\.json$/,
  /^services\/cli\/(bin|dist)\/.+\.js$/,
  /^services\/console\/dist\//,
];

const SHOP_CODE = `
import { createClient } from 'bestboard/client';

export async function sell(url: string, ingestKey: string): Promise<number | null> {
  const client = createClient({ url, ingestKey });
  client.track({ type: 'order', items: [{ productId: 'tote', unitPrice: 30 }] });
  await client.close();
  // @ts-expect-error: the types must be real ones.
  await client.list({ period: 'YEARLY' }).catch(() => {});
  for (;;) {
    const { rank } = await client.rank('tote', { ranking: 'SALES' });
    if (rank !== null) return rank;
  }
}`;

/** A user's environment with that Node: nothing in it leads to the checkout, or to the suite's servers. */
async function environmentWith(version) {
  const node = await findProgram(
    {
      title: `Node ${version}`,
      executables: ['node'],
      folders: () => [dirname(process.execPath)],
      accepts: async (path) => `${(await run(path, ['--version'])).trim()}.`.startsWith(`v${version}.`),
      conda: { cacheName: `node-${version}`, spec: `nodejs=${version}` },
      brew: `node@${Number.parseInt(version, 10)}`,
    },
    createLogger('warn'),
  );
  const isOurs =
    /^(npm_(command|package_|lifecycle_|config_local_prefix)|BESTBOARD_(?!CACHE)|(DATABASE|REDIS|UNLEASH)_URL|KAFKA_|NODE_ENV)/;
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs.test(name))),
    PATH: [dirname(node), ...folders].join(delimiter),
    PORT: '0',
    npm_config_update_notifier: 'false',
  };
}

/** Runs `npx bestboard COMMAND` until it prints its address. `stop` is a terminal's Ctrl-C. */
async function startServer(command, options) {
  const child = spawn('npx', ['--no', 'bestboard', command], { ...options, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const closed = once(child, 'close');
  const stop = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGINT');
    await closed;
  };
  onTestFinished(stop);
  const address = /running at (http:\S+)/;
  await expect.poll(() => address.test(output) || child.exitCode !== null, { timeout: 180_000 }).toBe(true);
  expect(output).toMatch(address);
  return { url: address.exec(output)[1], stop };
}

test.each(CASES)(
  'installed from a %s on Node %s, it runs outside the checkout',
  { timeout: 600_000 },
  async (source, version) => {
    const cwd = scratchFolder();
    const env = await environmentWith(version);
    const npm = (...args) => run('npm', args, { cwd, env });
    writeFileSync(join(cwd, 'package.json'), '{"name": "shop", "type": "module"}');
    // Packing must not build again: other tests are running the bundle.
    const spec =
      source === 'tarball'
        ? `./${(await npm('pack', ROOT, '--ignore-scripts', '--silent')).trim()}`
        : `git+${pathToFileURL(ROOT)}`;
    await npm(
      'install',
      spec,
      '--omit=dev',
      '--engine-strict',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
    );

    const installed = join(cwd, 'node_modules/bestboard');
    const files = readdirSync(installed, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(installed, join(entry.parentPath, entry.name)));
    expect(files.filter((file) => !SHIPPED.some((pattern) => pattern.test(file)))).toEqual([]);
    expect(files).toEqual(
      expect.arrayContaining([
        'config/bestboard.schema.json',
        'libs/local-stack/pins/unleash/package-lock.json',
      ]),
    );

    const demo = await startServer('demo', { cwd, env });
    const board = async () => (await (await fetch(`${demo.url}/api/v1/rankings`)).json()).data?.list;
    await expect.poll(board).toHaveLength(20);
    const page = await (await fetch(demo.url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)?.[1], demo.url));
    expect(script.headers.get('content-type')).toContain('javascript');
    await demo.stop();

    const settings = { BESTBOARD_TIME_ZONE: 'Europe/Berlin', BESTBOARD_INGEST_KEY: 'key' };
    const shop = await startServer('serve', { cwd, env: { ...env, ...settings } });
    expect((await fetch(`${shop.url}/docs`)).status).toBe(200);
    writeFileSync(join(cwd, 'shop.ts'), SHOP_CODE);
    const strictly = [
      '--strict',
      '--exactOptionalPropertyTypes',
      '--skipLibCheck',
      'false',
      '--module',
      'nodenext',
    ];
    await run(shippedFile('node_modules/.bin/tsc'), ['shop.ts', '--ignoreConfig', ...strictly], { cwd, env });
    const selling = `import('./shop.js').then(({ sell }) => sell('${shop.url}', 'key')).then(console.log)`;
    expect(
      (await run('node', ['-e', selling], { cwd, env: { ...env, NO_COLOR: '1' }, timeout: 30_000 })).trim(),
    ).toBe('1');
  },
);

test('the lockfiles name only the public registry, and nothing that ships has an install script', () => {
  for (const lockfile of ['package-lock.json', 'libs/local-stack/pins/unleash/package-lock.json']) {
    const hosts = readFileSync(shippedFile(lockfile), 'utf8').match(/(?<="resolved": "\w+:\/\/)[^/]+/g) ?? [];
    expect(hosts.filter((host) => host !== 'registry.npmjs.org')).toEqual([]);
  }
  const { packages } = JSON.parse(readFileSync(shippedFile('package-lock.json'), 'utf8'));
  expect(
    Object.keys(packages).filter((path) => path && packages[path].hasInstallScript && !packages[path].dev),
  ).toEqual([]);
});
