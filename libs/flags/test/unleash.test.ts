import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { scratchFolder, startUnleash } from '@bestboard/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createFlags, setSplit, switchOff } from '../src/index.ts';
import { deal, facets, open, scratchOptions, served } from './fixtures.ts';

const dataDir = scratchFolder();
let unleash: Awaited<ReturnType<typeof startUnleash>>;
beforeAll(async () => {
  unleash = await startUnleash({ dataDir });
});
afterAll(() => unleash.stop());

const FLAG = '/projects/default/features/ranking-popularity/environments/development';
const allLog = [{ name: 'log', percent: 100 }];

async function admin(method: string, path: string, body?: object) {
  const headers = { authorization: unleash.adminToken, 'content-type': 'application/json' };
  const response = await fetch(`${unleash.url}/admin${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
  });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text && JSON.parse(text);
}

test('flags are created, split, targeted and switched off in Unleash', async () => {
  const options = { ...(await scratchOptions()), unleash };
  const flags = await open(options);
  expect(flags.describe('POPULARITY').state).toBe('missing');
  expect(await createFlags(options)).toEqual(['ranking-popularity']);
  expect(await createFlags(options)).toEqual([]);
  await expect.poll(() => flags.describe('POPULARITY').state).toBe('off');
  expect(flags.describe('POPULARITY').url).toMatch(/:\d+\/projects\/default\/features\/ranking-popularity$/);

  const algorithm = { weights: { carts: 1 }, halfLifeHours: 12 };
  await setSplit(options, 'POPULARITY', [
    { name: 'mine', percent: 20.5, algorithm },
    { name: 'count', percent: 70 },
    { name: 'log', percent: 9.5 },
  ]);
  await expect
    .poll(() => flags.describe('POPULARITY').experiment?.variants)
    .toMatchObject([{ share: 0.7 }, { share: 0.095 }, { name: 'mine', share: 0.205, algorithm }]);

  const [strategy] = await admin('GET', `${FLAG}/strategies`);
  const constraints = [{ contextName: 'category', operator: 'STR_STARTS_WITH', values: ['women/'] }];
  await admin('PUT', `${FLAG}/strategies/${strategy.id}`, { ...strategy, constraints });
  await setSplit(options, 'POPULARITY', [{ name: 'count', percent: 0 }, ...allLog]);
  await expect
    .poll(() => deal(flags, undefined, { ...facets, category: 'women/bags' }))
    .toEqual({ log: 2000 });
  expect(deal(flags, 'userId')).toEqual({ count: 2000 });
  await admin('PUT', `${FLAG}/strategies/${strategy.id}`, strategy);

  await switchOff(options, 'POPULARITY');
  await expect.poll(() => flags.describe('POPULARITY').state).toBe('off');
});

test('targeting that Unleash takes, and that can never match here, is reported', async () => {
  const options = { ...(await scratchOptions()), unleash };
  await setSplit(options, 'POPULARITY', allLog);
  const flags = await open(options);
  const [strategy] = await admin('GET', `${FLAG}/strategies`);
  const put = (changes) => admin('PUT', `${FLAG}/strategies/${strategy.id}`, { ...strategy, ...changes });
  const oneOf = (contextName, ...values) => ({ constraints: [{ contextName, operator: 'IN', values }] });
  const state = () => [served(flags), ...flags.describe('POPULARITY').problems];
  const segment = await admin('POST', '/segments', { name: 'Women', ...oneOf('gender', 'female') });

  for (const [changes, cause] of [
    [oneOf('country', 'KR'), 'no request meets "country IN KR"'],
    [{ segments: [segment.id] }, 'gender is one of ALL, F, M'],
  ]) {
    await put(changes);
    await expect.poll(state).toEqual(['count', expect.stringContaining(cause)]);
  }
  await put({});
  for (const [sortOrder, cause] of [
    [9, 'Strategy 2 is never reached'],
    [-1, "Strategy 1 never matches: bestboard does not know a shopper's address"],
  ]) {
    const added = await admin('POST', `${FLAG}/strategies`, {
      name: 'remoteAddress',
      parameters: { IPs: '127.0.0.1' },
      sortOrder,
    });
    await expect.poll(state).toEqual(['log', expect.stringContaining(cause)]);
    await admin('DELETE', `${FLAG}/strategies/${added.id}`);
  }
  await expect.poll(state).toEqual(['log']);
});

test('a refused token is reported, and polling goes on until it is accepted', async () => {
  const options = { ...(await scratchOptions()), unleash };
  await setSplit(options, 'POPULARITY', allLog);
  // A gateway in front of Unleash, which at first passes on a token that Unleash does not know.
  let authorization = 'default:development.wrong';
  const statuses: number[] = [];
  const gateway = createServer(({ url = '', headers }, reply) => {
    get(new URL(url, unleash.url), { headers: { ...headers, authorization } }, (answer) => {
      statuses.push(answer.statusCode ?? 0);
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void gateway.close());
  await once(gateway, 'listening');
  const url = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}/api`;

  const flags = await open({ ...options, unleash: { url, apiToken: unleash.apiToken } });
  expect(flags.status()).toMatchObject({
    reachable: false,
    problem: expect.stringContaining('UNLEASH_API_TOKEN'),
  });
  expect(served(flags)).toBe('count');

  authorization = unleash.apiToken;
  await expect.poll(() => served(flags)).toBe('log');
  await expect.poll(() => [...new Set(statuses)]).toEqual([401, 200, 304]);
});

test.each([
  [{ adminToken: undefined }, 'Set UNLEASH_ADMIN_TOKEN'],
  [{ adminToken: '*:*.wrong' }, 'refused UNLEASH_ADMIN_TOKEN'],
  [{ adminToken: 'two\nlines' }, 'one line'],
  [{ project: 'nowhere' }, 'nowhere'],
  [{ environment: 'nowhere' }, 'nowhere'],
  [{ url: 'http://127.0.0.1:1' }, 'must end in /api'],
])('changing a flag with %j names the cause', async (wrong, cause) => {
  const options = { ...(await scratchOptions()), unleash: { ...unleash, ...wrong } };
  await expect(setSplit(options, 'POPULARITY', allLog)).rejects.toThrow(cause);
});

test('the last known flags outlast Unleash and a restart, and Unleash is followed when it returns', async () => {
  const options = { ...(await scratchOptions()), unleash };
  await setSplit(options, 'POPULARITY', allLog);
  const flags = await open(options);
  await expect.poll(() => served(flags)).toBe('log');

  await unleash.stop();
  await expect.poll(() => flags.status().problem).toContain('Cannot reach Unleash');
  const restarted = await open(options);
  const fresh = await open({ ...(await scratchOptions()), unleash });
  const servedByAll = () => [flags, restarted, fresh].map(served);
  expect(servedByAll()).toEqual(['log', 'log', 'count']);

  unleash = await startUnleash({ dataDir });
  await setSplit(options, 'POPULARITY', [{ name: 'linear', percent: 100 }]);
  await expect.poll(servedByAll).toEqual(['linear', 'linear', 'linear']);
  expect(flags.status()).toMatchObject({ reachable: true, problem: null });
});
