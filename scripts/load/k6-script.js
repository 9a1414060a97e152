// Runs inside k6, on the plan that k6.ts writes.
import { SharedArray } from 'k6/data';
import execution from 'k6/execution';
import http from 'k6/http';

const { url, streams, lapMark, series, summaryFile } = JSON.parse(__ENV.PLAN);
const requests = streams.map(({ file }) => new SharedArray(file, () => open(file).split('\n')));

export const options = {
  discardResponseBodies: true,
  summaryTrendStats: ['med', 'p(99)'],
  systemTags: ['scenario'],
  scenarios: Object.fromEntries(
    streams.map(({ kind, schedule }, index) => [
      index,
      { executor: 'constant-arrival-rate', exec: kind, ...schedule },
    ]),
  ),
  // k6 sums a metric up by scenario only if a threshold names it.
  thresholds: Object.fromEntries(
    streams.flatMap((_, index) =>
      ['iteration_duration', 'http_req_failed', 'dropped_iterations'].map((metric) => [
        `${metric}{scenario:${index}}`,
        [],
      ]),
    ),
  ),
};

/** The next prepared request, and a name for this time round the list. */
function next() {
  const { name, iterationInTest } = execution.scenario;
  const list = requests[name];
  const lap = `${series}${name}-${Math.floor(iterationInTest / list.length)}`;
  return { text: list[iterationInTest % list.length], lap, iterationInTest };
}

export function setup() {
  console.log('started');
}

export function events() {
  const { text, lap } = next();
  const headers = { authorization: `Bearer ${__ENV.INGEST_KEY}`, 'content-type': 'application/json' };
  http.post(`${url}/api/v1/events`, text.split(lapMark).join(lap), { headers, timeout: '30s' });
}

export function reads() {
  const { text, lap, iterationInTest } = next();
  const headers = __ENV.ANONYMOUS ? {} : { 'x-user-id': `${lap}-${iterationInTest}` };
  http.get(url + text, { headers, timeout: '30s' });
}

export function handleSummary({ metrics }) {
  return { [summaryFile]: JSON.stringify(metrics) };
}
