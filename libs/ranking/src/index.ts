export * from './algorithm.ts';
export * from './input-error.ts';
export * from './signals.ts';
