import { existsSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { numberOption, writeJson } from '../load/report.ts';
import { ALL_FACETS, type Facets, type Workload } from '../load/workload.ts';
import { printSteps, steps } from './cpu.ts';

export const USUAL_PRODUCTS = 100_000;
const MIN_PRODUCTS = 500;
const MIN_FACETS = 12;

export interface Options {
  only: string[];
  scale: number;
  batch: number;
  connections: number;
  nodeFlag: string[];
  json?: string;
}

export interface Plan extends Options, Workload {
  facets: Facets[];
  /** A count of events or seconds at this plan's scale. */
  scaled(full: number): number;
}

/** Below full size, products, facets, events and seconds all shrink. */
export function planOf(options: Options, products = USUAL_PRODUCTS): Plan {
  const scaled = (full: number) => Math.ceil(full * options.scale);
  return {
    ...options,
    seed: 1,
    products: Math.max(MIN_PRODUCTS, scaled(products)),
    facets: ALL_FACETS.slice(0, Math.max(MIN_FACETS, scaled(ALL_FACETS.length))),
    scaled,
  };
}

function readScale(text: string): number {
  if (Number(text) > 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be above 0 and at most 1.');
}

export function benchCommand(name: string, description: string, parts: string[]): Command {
  return new Command(name)
    .description(description)
    .addOption(new Option('--only <parts...>', 'run only these').choices(parts).default(parts, 'all'))
    .option('--scale <share>', 'a share of the full size, to try things out', readScale, 1)
    .addOption(numberOption('--batch <events>', 'events per request', 10_000, 10_000))
    .addOption(numberOption('--connections <count>', 'ingest requests in flight', 4, 100))
    .option(
      '--node-flag <flag>',
      "for bestboard's server, as in --node-flag=--cpu-prof; repeatable",
      (flag, earlier: string[]) => [...earlier, flag],
      [],
    )
    .option('--json <file>', 'write the figures there');
}

function readCheckout(folder: string): string {
  if (existsSync(join(folder, 'services/cli/dist/main.js'))) return resolve(folder);
  throw new InvalidArgumentError(
    'It must be a checkout of bestboard in which "npm ci && npm run build" has run.',
  );
}

export interface SideBySideOptions extends Options {
  runs: number;
  release?: string;
}

/** For a benchmark that gives medians, and can measure another build beside this one. */
export function sideBySideCommand(name: string, description: string, parts: string[]): Command {
  return benchCommand(name, description, parts)
    .addOption(numberOption('--runs <count>', 'how often to measure', 3, 99))
    .option('--release <folder>', 'a built checkout of another release, to measure too', readCheckout);
}

export function finish({ json, scale, batch, connections }: Options, figures: object): void {
  printSteps();
  if (scale < 1) console.log(`At ${scale} of the full size, these figures say little.`);
  const machine = {
    cores: cpus().length,
    cpu: cpus()[0]?.model,
    memoryBytes: totalmem(),
    node: process.version,
  };
  writeJson(json, { ...figures, scale, batch, connections, machine, steps });
}
