import { Presets, SingleBar } from 'cli-progress';

/** On standard error. It draws nothing unless that is a terminal. */
export const createProgressBar = () =>
  new SingleBar(
    { format: '{stage} {bar} {percentage}%', clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
