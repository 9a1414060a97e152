import type { Registry } from 'prom-client';
import type { Logger } from './logger.ts';

/** The shop's time in epoch milliseconds. Tests inject their own; timeouts use real time. */
export type Clock = () => number;

/** What every running part is handed, so that nothing reaches for a global. */
export interface Context {
  clock: Clock;
  log: Logger;
  metrics: Registry;
}
