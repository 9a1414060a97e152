import { groupBy } from '@bestboard/ranking';
import { sql } from 'kysely';
import { type Columns, given, listText } from '../database/bulk.ts';
import { pack } from '../database/packed.ts';
import type { Write } from '../log/write.ts';
import { COLUMNS, type NewFact } from './columns.ts';

/** A recount rewrites two columns of each row that it touches. */
const MAX_FACTS_PER_ROW = 2000;
/** Small commits share a row while it fits in a quarter of a page, or each would cost more than its facts do. */
const MAX_FACTS_PER_SHARED_ROW = 80;

interface Run {
  lead: NewFact;
  facts: NewFact[];
  isFirstOfDay: boolean;
}

const haveOneOrigin = (a: NewFact, b: NewFact) =>
  a.importId === b.importId && (a.behind === b.behind || String(a.behind) === String(b.behind));

function inRuns(facts: readonly NewFact[]): Run[] {
  const runs: Run[] = [];
  for (const ofDay of groupBy(facts, (fact) => fact.day).values()) {
    let open: Run | undefined;
    for (const fact of ofDay) {
      if (!open || open.facts.length >= MAX_FACTS_PER_ROW || !haveOneOrigin(open.lead, fact)) {
        open = { lead: fact, facts: [], isFirstOfDay: !open };
        runs.push(open);
      }
      open.facts.push(fact);
    }
  }
  return runs;
}

const NAMES = Object.keys(COLUMNS).map((name) => sql.id(name));
const EXTENSIONS = sql.join(NAMES.map((name) => sql`${name} = journal.${name} || runs.${name}`));

/** Adds facts at the end of their days. Only a day's last row ever grows, so a reader can go on from there. */
export function appendToJournal({ ledger, statements, products }: Write, facts: readonly NewFact[]) {
  if (facts.length === 0) return;
  const nowMs = ledger.clock();
  const packed: Columns<Run> = Object.fromEntries(
    Object.entries(COLUMNS).map(([name, read]) => [
      name,
      ['bytea', (run: Run) => pack(run.facts.map((fact) => read(fact, products, nowMs)))],
    ]),
  );
  const runs = given(inRuns(facts), {
    place: ['integer', (_, index) => index],
    day: ['integer', ({ lead }) => lead.day],
    import_id: ['integer', ({ lead }) => lead.importId],
    behind: ['text', ({ lead }) => listText(lead.behind)],
    fact_count: ['integer', (run) => run.facts.length],
    may_share: ['boolean', (run) => run.isFirstOfDay && run.facts.length < MAX_FACTS_PER_SHARED_ROW],
    ...packed,
  });
  statements.send(sql`
    with runs as (select * from ${runs}),
    shared as (
      update journal set fact_count = journal.fact_count + runs.fact_count, received_at_ms = ${nowMs}, ${EXTENSIONS}
      from runs
      where may_share and journal.day = runs.day
        and journal.row_id = (select max(row_id) from journal as rows where rows.day = runs.day)
        and journal.import_id = runs.import_id and journal.behind is not distinct from runs.behind::integer[]
        and journal.fact_count + runs.fact_count <= ${MAX_FACTS_PER_SHARED_ROW}
      returning place
    )
    insert into journal (day, import_id, behind, received_at_ms, fact_count, ${sql.join(NAMES)})
    select day, import_id, behind::integer[], ${nowMs}, fact_count, ${sql.join(NAMES)}
    from runs where place not in (select place from shared) order by place
  `);
}
