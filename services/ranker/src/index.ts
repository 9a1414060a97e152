export { leaveForeignBoards } from './board-spaces.ts';
export { startRanker } from './ranker.ts';
export { rebuild } from './verify/rebuild.ts';
export { type Verification, verify } from './verify/verify.ts';
