import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { acquirePostgres, acquireRedis, controlPostgres } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { scratchFolder, type TestServers } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { isAnyonePresent } from '../src/system/presence.ts';
import { query, redisCall } from './clients.ts';

const log = createLogger('error');
const SERVERS = ['postgres', 'redis'];

const pidsOf = (dataDir: string) =>
  SERVERS.map((name) => Number(readFileSync(join(dataDir, name, 'server.pid'), 'utf8')));
const running = (dataDir: string) =>
  SERVERS.filter((name) => isAnyonePresent(join(dataDir, name, 'running')));

async function acquireBoth(dataDir: string) {
  const [postgres, redis] = await Promise.all([
    acquirePostgres({ dataDir, log }),
    acquireRedis({ dataDir, log }),
  ]);
  const release = async () => void (await Promise.all([postgres.release(), redis.release()]));
  onTestFinished(release);
  return { databaseUrl: postgres.url, redisUrl: redis.url, release };
}

/** Another process, in a process group of its own as under a terminal. */
async function startHolder(dataDir: string) {
  const script = fileURLToPath(new URL('holder.ts', import.meta.url));
  const child = spawn(process.execPath, ['--import', 'tsx', script, dataDir], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exit = once(child, 'exit');
  const [line] = await once(child.stdout, 'data');
  const signalGroup = async (signal: NodeJS.Signals) => {
    process.kill(-Number(child.pid), signal);
    return (await exit)[0];
  };
  return { ...(JSON.parse(line) as TestServers), signalGroup };
}

test('commands that start at once share the servers, and the last one to leave stops them', async () => {
  const dataDir = scratchFolder();
  const [holder, ...users] = await Promise.all([
    startHolder(dataDir),
    ...Array.from({ length: 6 }, () => acquireBoth(dataDir)),
  ]);
  const pids = pidsOf(dataDir);
  expect(new Set(users.map((user) => user.databaseUrl))).toEqual(new Set([holder.databaseUrl]));
  await Promise.all(users.map((user) => user.release()));
  expect(running(dataDir)).toEqual(SERVERS);

  expect(await holder.signalGroup('SIGINT')).toBe(0);
  expect(pidsOf(dataDir)).toEqual(pids);
  expect(running(dataDir)).toEqual([]);

  const { databaseUrl, redisUrl } = await acquireBoth(dataDir);
  expect(await query(databaseUrl, 'table drained')).toEqual([{ done: 1 }]);
  expect(await redisCall(redisUrl, 'GET', 'drained')).toBe('yes');
});

test('servers outlive a killed command only while another one uses them', async () => {
  const dataDir = scratchFolder();
  const [first, second] = await Promise.all([startHolder(dataDir), startHolder(dataDir)]);
  const pids = pidsOf(dataDir);
  await first.signalGroup('SIGKILL');
  await query(second.databaseUrl, 'create table kept as select 7 as n');
  expect(pidsOf(dataDir)).toEqual(pids);
  await second.signalGroup('SIGKILL');
  await expect.poll(() => running(dataDir)).toEqual([]);
  expect(await query((await acquireBoth(dataDir)).databaseUrl, 'table kept')).toEqual([{ n: 7 }]);
});

test('a held server that is killed comes back with its data', async () => {
  const dataDir = scratchFolder();
  const { databaseUrl, redisUrl } = await acquireBoth(dataDir);
  await query(databaseUrl, 'create table kept as select 7 as n');
  for (const pid of pidsOf(dataDir)) process.kill(pid, 'SIGKILL');
  await expect.poll(() => query(databaseUrl, 'table kept')).toEqual([{ n: 7 }]);
  await expect.poll(() => redisCall(redisUrl, 'PING')).toBe('PONG');
});

test('what a power cut leaves behind does not stop the next start', async () => {
  const dataDir = scratchFolder();
  const halfMade = join(dataDir, 'postgres', 'initdb-abcdef');
  mkdirSync(join(halfMade, 'base'), { recursive: true });
  const postgres = await controlPostgres({ dataDir, log });
  onTestFinished(postgres.stop);
  expect(existsSync(halfMade)).toBe(false);
  await query(postgres.url, 'create table kept as select 7 as n');
  await postgres.kill();
  await postgres.stop();

  // After a reboot the recorded process id belongs to some other program.
  const bystander = spawn('sleep', ['120']);
  onTestFinished(() => void bystander.kill());
  for (const file of ['server.pid', 'data/postmaster.pid'])
    writeFileSync(join(dataDir, 'postgres', file), `${bystander.pid}\n`);
  await postgres.start();
  expect(await query(postgres.url, 'table kept')).toEqual([{ n: 7 }]);
  expect(bystander.signalCode).toBeNull();
});

test('a long, odd path below a closed folder works, and stays closed', async () => {
  const parent = scratchFolder();
  const dataDir = join(parent, `my shop's "데이터", 100% $HOME?`, 'x'.repeat(150));
  const { databaseUrl, redisUrl } = await acquireBoth(dataDir);
  const settings = `select current_setting('fsync') as fsync, current_setting('listen_addresses') as tcp,
    pg_encoding_to_char(encoding) as encoding, datcollate from pg_database where datname = current_database()`;
  expect(await query(databaseUrl, settings)).toEqual([
    { fsync: 'on', tcp: '', encoding: 'UTF8', datcollate: 'C' },
  ]);
  expect(await redisCall(redisUrl, 'CONFIG', 'GET', 'port')).toEqual(['port', '0']);
  for (const folder of [parent, ...SERVERS.map((name) => join(dataDir, name))]) {
    expect(statSync(folder).mode & 0o777).toBe(0o700);
  }
});

test("a start that fails shows the cause from the server's log, and the next one can succeed", async () => {
  const dataDir = scratchFolder();
  await (await acquireBoth(dataDir)).release();
  const settings = join(dataDir, 'postgres/data/postgresql.auto.conf');
  writeFileSync(settings, 'work_mem = plenty\n');
  await expect(acquirePostgres({ dataDir, log })).rejects.toThrow(/did not start.*work_mem/s);
  writeFileSync(settings, '');
  expect(await query((await acquireBoth(dataDir)).databaseUrl, 'select 1 as n')).toEqual([{ n: 1 }]);
});

test('an unreadable Redis snapshot is dropped, as Redis can be refilled', async () => {
  const dataDir = scratchFolder();
  mkdirSync(join(dataDir, 'redis'));
  writeFileSync(join(dataDir, 'redis/dump.rdb'), 'REDIS0099 from a newer version');
  const redis = await acquireRedis({ dataDir, log });
  onTestFinished(redis.release);
  expect(await redisCall(redis.url, 'DBSIZE')).toBe(0);
});
