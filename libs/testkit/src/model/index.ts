export * from './assortment.ts';
export * from './compare.ts';
export * from './dice.ts';
export * from './model.ts';
export * from './traffic.ts';
export * from './types.ts';
