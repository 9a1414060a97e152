export * from './import-catalogue.ts';
export * from './import-events.ts';
export type { ImportOptions, ImportSummary, RowProblem } from './import-run.ts';
