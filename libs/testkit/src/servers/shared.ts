export interface TestServers {
  databaseUrl: string;
  redisUrl: string;
}

/** The PostgreSQL and Redis that all test files share: use a schema and a key prefix of your own. */
export function testServers(): TestServers {
  const { TEST_DATABASE_URL: databaseUrl, TEST_REDIS_URL: redisUrl } = process.env;
  if (!databaseUrl || !redisUrl) {
    throw new Error(
      'Run vitest from the root of the repository, or set TEST_DATABASE_URL and TEST_REDIS_URL.',
    );
  }
  return { databaseUrl, redisUrl };
}
