// Prints how often the verdict is right on simulated experiments: npx tsx scripts/experiment-study.ts
import { EXPERIMENTS_PER_STUDY, runStudy, STUDIES } from '../libs/experiments/study/simulate.ts';

const percent = (count: number) => `${((100 * count) / EXPERIMENTS_PER_STUDY).toFixed(1)}%`;

console.log(`${EXPERIMENTS_PER_STUDY} seeded experiments a row\n`);
console.log('| Study | Shoppers | Looks | Control wins | Another wins | Ever `invalid` |');
console.log('| --- | --- | --- | --- | --- | --- |');
for (const [name, study] of Object.entries(STUDIES)) {
  const { wins, everInvalid } = runStudy(study);
  const [control = 0, ...others] = wins;
  const counts = [control, others.reduce((a, b) => a + b), everInvalid].map(percent);
  console.log(`| ${[name, study.shoppers.toLocaleString('en'), study.looks, ...counts].join(' | ')} |`);
}
