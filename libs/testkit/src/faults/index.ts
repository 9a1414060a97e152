export * from './lossy-proxy.ts';
export * from './role-process.ts';
