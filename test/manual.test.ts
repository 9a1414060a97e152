import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { shippedFile } from '@bestboard/runtime';
import { scratchFolder } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from './support/shop.ts';

const read = (page) => readFileSync(shippedFile(page), 'utf8');

/** A page's `sh` blocks, each with the `text` block after it. `bash` blocks install, which install.test.ts covers. */
const examplesOf = (page) =>
  [...read(page).matchAll(/```sh\n(.*?)```(?:\s*```text\n(.*?)\n```)?/gs)].map(
    ([, commands, output = '']) => ({ commands, output }),
  );

/** An empty folder where bestboard is installed, with private servers as a newcomer has. */
function newcomersTerminal() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, join(cwd, 'node_modules/.bin/bestboard'));
  writeFileSync(join(cwd, 'package.json'), '{}');
  const isOurs = /^(npm_|BESTBOARD_(?!CACHE)|(DATABASE|REDIS|UNLEASH)_URL|KAFKA_)/;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs.test(name))),
    PORT: '0',
  };
  let address = '';
  return {
    async start(command) {
      const server = spawn(process.execPath, [BIN, command], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      const closed = once(server, 'close');
      onTestFinished(async () => {
        server.kill('SIGINT');
        await closed;
      });
      server.stdout.on('data', (text) => {
        address ||= /running at http:\/\/([\d.:]+)/.exec(text)?.[1] ?? '';
      });
      await expect.poll(() => address, { timeout: 100_000 }).not.toBe('');
    },
    /** Variables outlast the block, as in one shell. */
    async run(commands) {
      const script = `set -a; touch variables; . ./variables; set -e\n${commands.replaceAll('localhost:3000', address)}export -p > variables`;
      return (await promisify(execFile)('bash', ['-c', script], { cwd, env })).stdout;
    },
  };
}

test("the README's request gets a board from the demo", async () => {
  const terminal = newcomersTerminal();
  await terminal.start('demo');
  const examples = examplesOf('README.md');
  expect(examples).not.toEqual([]);
  for (const { commands, output } of examples) expect(await terminal.run(commands)).toContain(output);
});

test('the quick start works from its first command to its last', async () => {
  const terminal = newcomersTerminal();
  const examples = examplesOf('docs/quick-start.md');
  expect(examples.filter(({ output }) => output)).toHaveLength(4);
  for (const { commands, output } of examples) {
    if (commands === 'npx bestboard serve\n') await terminal.start('serve');
    // A read may be a moment behind the events before it.
    else if (/^curl[^\n]*\n$/.test(commands))
      await expect.poll(() => terminal.run(commands)).toContain(output);
    else expect(await terminal.run(commands)).toContain(output);
  }
});

test('every link in the manual leads somewhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = [
    'README.md',
    ...readdirSync(shippedFile('docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(shippedFile(target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});
