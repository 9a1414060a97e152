import { printTable, show } from '../load/report.ts';

export interface Target {
  name: string;
  /** Missing if its part was not run. */
  value: number | undefined;
  unit: string;
  must: number;
  aim?: number;
  lowerIsBetter?: boolean;
}

export function printTargets(targets: Target[]): void {
  const rows = targets.flatMap(({ name, value, unit, must, aim, lowerIsBetter }) => {
    if (value === undefined) return [];
    const reaches = (goal?: number) => goal !== undefined && (lowerIsBetter ? value < goal : value >= goal);
    const verdict = reaches(aim) ? 'aim' : reaches(must) ? 'must' : 'NEITHER';
    return [
      [
        name,
        ...[value, must, aim].map((figure) => (figure === undefined ? '' : show(figure) + unit)),
        verdict,
      ],
    ];
  });
  if (rows.length > 0) printTable(['', 'Measured', 'Must', 'Aim', 'Reached'], rows);
}

export const ratio = (a: number | undefined, b: number | undefined) => (a && b ? a / b : undefined);
export const percent = (share: number | undefined) => share && share * 100;
