import { AGE_FACETS, GENDER_FACETS, groupBy, PERIODS, quote } from '@bestboard/ranking';
import { type Context, Strategy } from 'unleash-client';
import { Operator } from 'unleash-client/lib/strategy/strategy.js';
import type { RankingAlgorithms } from '../choice.ts';
import type { Constraint } from '../document.ts';
import { APP_NAME } from '../evaluator.ts';
import { describeConstraint } from '../rules.ts';

const TIME = 'currentTime';
const OPEN_FIELDS = ['userId', 'sessionId', 'category'];

/** The fields whose every value is known. */
const closedFieldsOf = ({ trend }: RankingAlgorithms) =>
  new Map<string, readonly string[]>([
    ['period', PERIODS.filter((period) => !(trend && period === 'MONTHLY'))],
    ['gender', GENDER_FACETS],
    ['age', AGE_FACETS],
    ['appName', [APP_NAME]],
  ]);

// unleash-client itself judges each value, so that this agrees with what is served.
const judge = new Strategy('judge');
const holdIn = (context: Context, constraints: Constraint[]) =>
  judge.checkConstraints(context, constraints.values() as Parameters<Strategy['checkConstraints']>[1]);

/** A date is compared with the time, whichever field it names. */
const fieldOf = ({ contextName, operator }: Constraint) =>
  operator.startsWith('DATE_') ? TIME : contextName;
const inWords = (constraints: Constraint[]) =>
  constraints.map((each) => quote(describeConstraint(each))).join(' and ');
const listedIn = ({ values }: Constraint) => values.map((value) => value.trim());

/** If any time from now on meets the constraints, one of these does. */
function timesToTry(constraints: Constraint[], nowMs: number): Context[] {
  const bounds = constraints.map(({ value }) => new Date(value ?? Number.NaN).getTime());
  return [nowMs, ...bounds.flatMap((ms) => [ms, ms + 1])]
    .filter((ms) => ms >= nowMs)
    .map((ms) => ({ [TIME]: new Date(ms) }));
}

/** The only values of an open field that could meet the constraints, if they leave just a few. */
function valuesToTry(constraints: Constraint[]): string[] | undefined {
  const positive = constraints.filter(({ inverted }) => !inverted);
  const isVoid = (each: Constraint) =>
    each.operator.startsWith('NUM_')
      ? Number.isNaN(Number(each.value))
      : each.operator.startsWith('STR_') && !each.values.some(Boolean);
  if (positive.some(isVoid)) return [];
  const list = positive.find(({ operator }) => operator === 'IN');
  return list && listedIn(list);
}

function faultsOn(
  field: string,
  constraints: Constraint[],
  ranking: RankingAlgorithms,
  nowMs: number,
): string[] {
  const never = `never matches: no request meets ${inWords(constraints)}`;
  const isMetIn = (contexts: Context[]) => contexts.some((context) => holdIn(context, constraints));
  const isMetBy = (values: readonly string[]) =>
    isMetIn(values.map((value) => ({ properties: { [field]: value } })));
  if (constraints.every(({ operator }) => operator.startsWith('DATE_')))
    return isMetIn(timesToTry(constraints, nowMs)) ? [] : [`${never} from now on`];
  if (OPEN_FIELDS.includes(field)) {
    const values = valuesToTry(constraints);
    return !values || isMetBy(values) ? [] : [never];
  }

  const closedFields = closedFieldsOf(ranking);
  const known = closedFields.get(field);
  if (!known) {
    const effect = holdIn({}, constraints) ? `is not narrowed by ${inWords(constraints)}` : never;
    return [`${effect}, since the only fields are ${[...OPEN_FIELDS, ...closedFields.keys()].join(', ')}`];
  }
  const choices = `${field} is one of ${known.join(', ')}`;
  if (!isMetBy(known)) return [`${never}, since ${choices}`];
  return constraints
    .filter(({ operator }) => operator === 'IN' || operator === 'NOT_IN')
    .flatMap(listedIn)
    .filter((value) => !known.includes(value))
    .map((value) => `names ${quote(value)}, which never matches, since ${choices}`);
}

/** What is wrong with constraints that must all hold. Each follows the words "Strategy 1". */
export function constraintFaults(
  constraints: Constraint[],
  ranking: RankingAlgorithms,
  nowMs: number,
): string[] {
  const unknown = constraints.find(({ operator }) => !Object.hasOwn(Operator, operator));
  if (unknown) return [`never matches: there is no operator ${quote(unknown.operator)}`];
  return [...groupBy(constraints, fieldOf)].flatMap(([field, own]) => faultsOn(field, own, ranking, nowMs));
}
