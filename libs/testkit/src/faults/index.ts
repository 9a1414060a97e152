export * from './lossy-proxy.ts';
export * from './postgres-backups.ts';
export * from './role-process.ts';
