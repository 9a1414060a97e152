import { experimentQuerySchema, successJson } from '@bestboard/api';
import { createExperimentReports } from '@bestboard/bff';
import { listExperiments } from '@bestboard/ledger';
import { validate } from '@bestboard/ranking';
import { Command, Option } from 'commander';
import { demoOption, withShop } from '../shop/with-shop.ts';
import { formatExperiments, formatReport } from '../terminal/experiment.ts';
import { rankingArgument } from './ranking-argument.ts';

interface ExperimentOptions {
  id?: string;
  list?: boolean;
  json?: boolean;
  demo?: boolean;
}

export const experimentCommand = new Command('experiment')
  .description("report on a ranking's A/B test")
  .addArgument(rankingArgument('[ranking]', 'by default, that of the latest experiment'))
  .option('--id <number>', 'an earlier experiment')
  .addOption(new Option('--list', 'list the experiments, finished ones too').conflicts('id'))
  .option('--json', "print the admin API's reply")
  .addOption(demoOption())
  .action((named: string | undefined, options: ExperimentOptions) => {
    const { id } = validate(experimentQuerySchema, { id: options.id });
    return withShop({ demo: options.demo, orDemo: true }, async ({ ledger }) => {
      const print = (data: unknown, text: string) =>
        console.log(options.json ? successJson(JSON.stringify(data)) : text);
      const list = (await listExperiments(ledger)).filter(({ ranking }) => ranking === (named ?? ranking));
      if (options.list) return print({ list }, formatExperiments(list, ledger.calendar));
      const latest = list.find((experiment) => experiment.id === (id ?? experiment.id));
      const ranking = named ?? latest?.ranking ?? Object.keys(ledger.config.rankings)[0] ?? '';
      const report = await createExperimentReports(ledger)(ranking, id);
      print(report, formatReport(report, ledger.calendar));
    });
  });
