export * from './admin-replies.ts';
export * from './exclusions.ts';
export * from './experiments.ts';
export * from './http/envelope.ts';
export * from './http/request.ts';
export * from './http/require-key.ts';
export * from './queries.ts';
export * from './replies.ts';
