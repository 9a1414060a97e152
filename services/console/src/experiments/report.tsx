import type { ExperimentReport } from '@bestboard/api';
import { useShop } from '../shell/shop.ts';
import { Section, Table } from '../ui/layout.tsx';
import { number, percent } from '../ui/words.ts';
import { IntervalChart } from './interval-chart.tsx';

const VERDICT_WORDS: Record<ExperimentReport['verdict'], string> = {
  'insufficient-data': 'Not enough shoppers yet',
  'no-difference-yet': 'No clear winner yet',
  winner: 'There is a winner',
  invalid: 'This result cannot be trusted',
};

const orDash = (value: number | null, format: (value: number) => string) =>
  value === null ? '–' : format(value);

export function Report({ report }: { report: ExperimentReport }) {
  const { money, moment } = useShop();
  const { verdict, explanation, startedAt, endedAt, control, variants, mixedShoppers, winner } = report;
  const challengers = variants.filter(({ name }) => name !== control);
  return (
    <>
      <section className={`verdict ${verdict}`} aria-label="Verdict">
        <p className="brand">
          {endedAt ? `Ended ${moment(endedAt)}` : 'Running'}
          {startedAt && ` · Started ${moment(startedAt)}`}
        </p>
        <h2>{VERDICT_WORDS[verdict]}</h2>
        <p>{explanation}</p>
      </section>
      <Section title="Results">
        <Table
          columns={['Variant', 'Shoppers', 'Buyers', 'Conversion', 'Revenue', 'Revenue each', 'Views each']}
        >
          {variants.map((variant) => (
            <tr key={variant.name}>
              <th scope="row">
                {variant.name}
                {variant.name === control && <span className="tag">Control</span>}
                {variant.name === winner && <span className="tag good">Winner</span>}
              </th>
              <td>{number(variant.shoppers)}</td>
              <td>{number(variant.converted)}</td>
              <td>{orDash(variant.conversion.value, percent)}</td>
              <td>{money(variant.revenue)}</td>
              <td>{orDash(variant.revenuePerShopper.value, money)}</td>
              <td>{orDash(variant.viewsPerShopper.value, number)}</td>
            </tr>
          ))}
        </Table>
        {mixedShoppers > 0 && (
          <p className="footnote">Left out for having seen two variants: {number(mixedShoppers)}.</p>
        )}
      </Section>
      <Section
        title={`Difference from ${control}`}
        note="95% intervals. One that crosses zero could be chance."
      >
        <div className="thirds">
          <IntervalChart
            title="Conversion"
            metric="conversion"
            variants={challengers}
            format={(share) => `${(share * 100).toFixed(1)} pt`}
          />
          <IntervalChart
            title="Revenue per shopper"
            metric="revenuePerShopper"
            variants={challengers}
            format={money}
          />
          <IntervalChart
            title="Views per shopper"
            metric="viewsPerShopper"
            variants={challengers}
            format={number}
          />
        </div>
      </Section>
    </>
  );
}
