export * from './compare.ts';
export * from './model.ts';
export * from './traffic/assortment.ts';
export * from './traffic/dice.ts';
export * from './traffic/regulars.ts';
export * from './traffic/revisions.ts';
export { fileOf, segmentCall } from './traffic/routes.ts';
export { mayBeRefused, Traffic } from './traffic/traffic.ts';
export * from './types.ts';
