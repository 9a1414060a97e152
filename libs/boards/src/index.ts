export * from './board-handle.ts';
export * from './connection.ts';
export * from './keys.ts';
export * from './lane-view.ts';
export * from './lane-watch.ts';
export * from './lane-writer.ts';
export * from './records.ts';
