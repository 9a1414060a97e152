import { scratchFolder, startUnleash } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';

function post(url: string, body: object, token = '') {
  const headers = { 'content-type': 'application/json', authorization: token };
  return fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
}

test('Unleash has secrets of its own, and keeps them and its flags across restarts', async () => {
  const dataDir = scratchFolder();
  const first = await startUnleash({ dataDir });
  onTestFinished(first.stop);
  const login = (password: string) =>
    post(new URL('/auth/simple/login', first.url).href, { username: first.adminUser, password });
  expect((await login(first.adminPassword)).status).toBe(200);
  expect((await login('unleash4all')).status).toBe(401);
  const created = await post(
    `${first.url}/admin/projects/default/features`,
    { name: 'kept' },
    first.adminToken,
  );
  expect(created.status).toBe(201);
  await first.stop();
  await expect(fetch(first.url)).rejects.toThrow();

  const second = await startUnleash({ dataDir });
  onTestFinished(second.stop);
  const reply = await fetch(`${second.url}/client/features`, { headers: { authorization: first.apiToken } });
  expect(await reply.json()).toMatchObject({ features: [{ name: 'kept' }] });
});
