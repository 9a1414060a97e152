export { ingestRoutes } from './http/routes.ts';
export * from './import/index.ts';
export { createIntake, type Intake } from './intake.ts';
