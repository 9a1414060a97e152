export * from './faults/index.ts';
export * from './model/index.ts';
export * from './servers/index.ts';
