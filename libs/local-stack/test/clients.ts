import { Redis } from 'ioredis';
import pg from 'pg';

// Each call connects anew and tries once, so it tells whether the server is up right now.

export async function redisCall(url: string, command: string, ...args: string[]): Promise<unknown> {
  const client = new Redis(url, { retryStrategy: () => null }).on('error', () => {});
  return client.call(command, ...args).finally(() => client.disconnect());
}

export async function query(url: string, sql: string): Promise<unknown[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}
