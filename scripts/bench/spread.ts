import { extent, median } from 'd3-array';
import { printTable, ratio, show } from '../load/report.ts';

export interface Spread {
  median: number;
  min: number;
  max: number;
  runs: number[];
}

/** A measure's spread for each system that has it. */
export type Spreads = Partial<Record<string, Spread>>;

export function spreadsOf<Run>(
  runsBySystem: Record<string, Run[]>,
  read: (run: Run) => number | undefined,
): Spreads {
  const spreads = Object.entries(runsBySystem).flatMap(([system, all]) => {
    const runs = all.flatMap((run) => read(run) ?? []);
    const [min, max] = extent(runs);
    return runs.length > 0 ? [[system, { median: median(runs), min, max, runs }]] : [];
  });
  return Object.fromEntries(spreads);
}

/** bestboard's median over another system's. */
export const against = (spreads: Spreads, system: string) =>
  ratio(spreads.bestboard?.median, spreads[system]?.median);

export interface Measure {
  title: string;
  spreads: Spreads;
  lowerIsBetter?: boolean;
}

export function printMeasures(measures: Measure[]): void {
  const rows = measures.flatMap(({ title, spreads, lowerIsBetter }) =>
    Object.entries(spreads).map(([system, spread], index) => {
      const { median, min, max, runs } = spread as Spread;
      const share = system === 'bestboard' ? undefined : against(spreads, system);
      const lead = share && `${show(lowerIsBetter ? 1 / share : share)}×`;
      return [
        index === 0 ? title : '',
        system,
        median,
        runs.length > 1 ? `${show(min)} to ${show(max)}` : '',
        lead,
      ];
    }),
  );
  if (rows.length > 0) printTable(['', 'System', 'Median', 'Range', "bestboard's lead"], rows);
}
