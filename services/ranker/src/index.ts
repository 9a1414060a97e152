export { startRanker } from './ranker.ts';
export { leaveForeignBoards } from './upkeep/board-spaces.ts';
export { rebuild } from './verify/rebuild.ts';
export { type Verification, verify } from './verify/verify.ts';
