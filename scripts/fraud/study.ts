// npm run study:fraud -- FOLDER
import { Command, Option } from 'commander';
import { range } from 'd3-array';
import { runTool } from '../load/cleanup.ts';
import { numberOption } from '../load/report.ts';
import { studyHonestShops } from './honest.ts';
import { studyPlantedRings } from './planted.ts';

const PARTS = ['honest', 'planted'];

interface Flags {
  only: string[];
  firstSeed: number;
  seeds: number;
  verbose?: boolean;
}

await runTool(
  new Command('study:fraud')
    .description('how well suspects are found in real shops, and how many honest products are accused')
    .argument('<folder>', 'holds rees46/*.csv and online-retail/*.csv')
    .addOption(new Option('--only <parts...>', 'run only these').choices(PARTS).default(PARTS, 'all'))
    .addOption(numberOption('--first-seed <number>', 'seeds below 100 are for tuning', 101, 1e9))
    .addOption(numberOption('--seeds <count>', 'rings of each style, size and kind of product', 10, 100))
    .option('--verbose', 'print the reasons against each honest product')
    .action(async (folder: string, { only, firstSeed, seeds, verbose = false }: Flags) => {
      if (only.includes('planted')) await studyPlantedRings(folder, range(firstSeed, firstSeed + seeds));
      if (only.includes('honest')) await studyHonestShops(folder, verbose);
    }),
);
