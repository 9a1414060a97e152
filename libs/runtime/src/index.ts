export * from './all-finished.ts';
export * from './context.ts';
export * from './describe-error.ts';
export * from './logger.ts';
export * from './loop.ts';
export * from './shipped-file.ts';
export * from './turns.ts';
