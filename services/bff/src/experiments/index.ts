import { type RecorderOptions, startRecorder } from './recorder.ts';
import { experimentRoutes } from './routes.ts';

export type Experiments = ReturnType<typeof startExperiments>;

export function startExperiments(options: RecorderOptions) {
  const { expose, flush, stop } = startRecorder(options);
  return { expose, flush, stop, routes: experimentRoutes(options.ledger, flush) };
}
