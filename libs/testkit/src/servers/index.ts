export * from './chromium.ts';
export * from './java-producer.ts';
export * from './own-servers.ts';
export * from './pgbouncer.ts';
export * from './shared.ts';
