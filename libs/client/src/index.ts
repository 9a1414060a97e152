export { type Client, type ClientOptions, createClient } from './client.ts';
export { BestboardError } from './error.ts';
export type * from './read-types.ts';
export type * from './write-types.ts';
