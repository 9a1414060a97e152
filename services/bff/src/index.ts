export { createScoredBoards } from './admin/scored-boards.ts';
export { startBff } from './bff.ts';
export { BoardReader } from './boards/reader.ts';
export { createExperimentReports } from './experiments/reports.ts';
