import pg from 'pg';

const CONNECT_TIMEOUT_MS = 5000;
const MAX_CONNECTIONS = 20;

const INT8_ARRAY = 1016;

const types = new pg.TypeOverrides();
// Sequence numbers, times and counts all stay far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(INT8_ARRAY, (text) => (text === '{}' ? [] : text.slice(1, -1).split(',').map(Number)));

export function createPool(databaseUrl: string, schema: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString: databaseUrl,
    application_name: 'bestboard',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    max: MAX_CONNECTIONS,
    types,
    onConnect: async (client) => {
      // A lost connection fails its query, which is handled there. Unheard, it would also end the process.
      client.on('error', () => {});
      await client.query(`set search_path = ${pg.escapeIdentifier(schema)}; set jit = off`);
    },
  });
  pool.on('error', () => {});
  return pool;
}
