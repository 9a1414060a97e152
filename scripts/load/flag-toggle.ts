import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '@bestboard/local-stack';
import { shippedFile } from '@bestboard/runtime';
import { defer } from './cleanup.ts';
import type { ShopApi } from './shop-api.ts';
import { secondsOf, until } from './timing.ts';

/**
 * Prepares to switch POPULARITY to another algorithm, and to switch its flag off again at the end.
 * `flags` is the shop's data folder or its Unleash, named outright since the environment may point at a real shop.
 */
export async function prepareToggle(api: ShopApi, flags: string) {
  const { flag, algorithms, defaultAlgorithm } = await api.popularity();
  const other = Object.keys(algorithms).find((name) => name !== defaultAlgorithm);
  if (!other) throw new Error('POPULARITY has no second algorithm to switch to');

  const isUnleash = /^https?:\/\//.test(flags);
  if (isUnleash ? !flag.url : flag.url || !existsSync(join(flags, 'flags.json'))) {
    throw new Error(`the shop at ${api.url} does not take its flags from ${flags}`);
  }
  const env = {
    ...process.env,
    UNLEASH_URL: isUnleash ? flags : '',
    ...(!isUnleash && { BESTBOARD_DATA_DIR: flags }),
  };
  const command = (...args: string[]) =>
    run(process.execPath, [shippedFile('services/cli/bin/bestboard.js'), 'flags', ...args], { env });
  const named: { rankings: { flag: string; state: string }[] } = JSON.parse(await command('--json'));
  if (flag.state === 'on' || named.rankings.some((each) => each.flag === flag.name && each.state === 'on')) {
    throw new Error(`the flag ${flag.name} is on, and the test would overwrite it; switch it off first`);
  }

  /** Gives the seconds from the flag's change until a shopper is served the other algorithm. */
  return async (afterSeconds: number): Promise<number> => {
    await sleep(afterSeconds * 1000);
    defer(() => command('off', 'POPULARITY'));
    await command('split', 'POPULARITY', `${other}=100`);
    const isServed = async () => (await api.page({}, 'load-test').catch(() => undefined))?.variant === other;
    return secondsOf(() => until(`${other} is served`, isServed));
  };
}
