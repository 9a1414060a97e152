export * from './model/index.ts';
export * from './servers/index.ts';
