export * from './java-producer.ts';
export * from './own-servers.ts';
export * from './shared.ts';
