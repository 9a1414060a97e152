// Writes the .env file that docker-compose.yml reads, with fresh secrets. Needs nothing installed.
import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECRETS = [
  'BESTBOARD_INGEST_KEY',
  'BESTBOARD_ADMIN_KEY',
  'POSTGRES_PASSWORD',
  'REDIS_PASSWORD',
  'UNLEASH_ADMIN_PASSWORD',
  'UNLEASH_ADMIN_SECRET',
  'UNLEASH_API_SECRET',
  'UNLEASH_SESSION_SECRET',
];

function fail(message) {
  console.error(message);
  process.exit(1);
}

const file = join(import.meta.dirname, '../.env');
const [timeZone] = process.argv.slice(2);
if (!timeZone) fail("Name the shop's time zone: npm run compose:env -- Asia/Seoul");
try {
  new Intl.DateTimeFormat('en', { timeZone });
} catch {
  fail(`"${timeZone}" is not an IANA time zone, such as Asia/Seoul.`);
}
if (existsSync(file)) fail(`${file} exists already. It is kept, as the volumes depend on its passwords.`);

const lines = SECRETS.map((name) => `${name}=${randomBytes(24).toString('hex')}\n`);
writeFileSync(file, `BESTBOARD_TIME_ZONE=${timeZone}\n${lines.join('')}`, { mode: 0o600, flag: 'wx' });
console.log(`Wrote ${file}. Next: docker compose up --detach --wait`);
