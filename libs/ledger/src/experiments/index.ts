export * from './agree.ts';
export { type Experiment, type ExperimentPlan, findExperiment, listExperiments } from './experiment.ts';
export { type Exposure, recordExposures } from './exposures.ts';
export * from './report.ts';
