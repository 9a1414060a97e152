export { createFraudReports } from './admin/fraud/reports.ts';
export { createScoredBoards } from './admin/scored-boards.ts';
export { startBff } from './bff.ts';
export { BoardReader } from './boards/reader.ts';
export { createExclusionService, type Patience } from './exclusions/exclusions.ts';
export { createExperimentReports } from './experiments/reports.ts';
