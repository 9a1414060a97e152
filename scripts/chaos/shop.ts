import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  Dice,
  fileOf,
  MODEL_RANKINGS,
  type Query,
  Regulars,
  Revisions,
  randomQuery,
  type SentEvent,
  ShopModel,
  type Step,
  type StepOf,
  Traffic,
} from '@bestboard/testkit';
import { checkBoards, MAIN_BOARDS, monthBoards, WHOLE_PAGE } from './boards.ts';
import { type Client, createClient } from './client.ts';
import { Violation, waitUntil } from './patience.ts';
import { type Stack, TIME_ZONE } from './stack.ts';

export const PRODUCTS = 700;
export const SHOPPERS = 20_000;
const BROWSED_BOARDS = 12;
const ALWAYS_CHECKED = ['people', 'count', 'revenue'];
const ROWS_PER_FILE = 1500;
const REGULARS_ROWS_PER_FILE = 30;

interface Exclusion {
  id: number;
  note: string;
  state: string;
}

/** The running product and the model, which are told the same things, and the sources of what they are told. */
export class Shop {
  readonly model = new ShopModel(TIME_ZONE, MODEL_RANKINGS);
  readonly client: Client;
  readonly traffic: Traffic;
  readonly regulars: Regulars;
  readonly revisions: Revisions;
  /** The boards that shoppers keep reading. */
  readonly browsed: Query[];
  /** Steps of the product's that the model learns of after the traffic, since counting all again would stall that. */
  readonly unheard: Step[] = [];
  readonly #importIds = new Map<string, number>();

  constructor(
    private readonly stack: Stack,
    seed: number,
  ) {
    // Each has dice of its own, since timing decides how many events each is asked for.
    const dice = (number: number) => new Dice(-4 * seed - number);
    this.client = createClient(stack);
    this.traffic = new Traffic(dice(0), { products: PRODUCTS, shoppers: SHOPPERS, knowsClock: false });
    this.regulars = new Regulars(dice(1), false);
    this.revisions = new Revisions(dice(2), this.model.clock, [this.traffic.recent, this.regulars.recent]);
    const browsing = dice(3);
    this.browsed = Array.from({ length: BROWSED_BOARDS }, () => ({
      ...randomQuery(browsing, this.model.clock, Date.now()),
      algorithm: undefined,
    }));
  }

  /** Throws unless the boards are the model's. No event may be on its way. */
  check(): Promise<void> {
    const whole = [
      ...monthBoards(this.model),
      ...MAIN_BOARDS.filter(({ algorithm = '' }) => ALWAYS_CHECKED.includes(algorithm)),
    ];
    return checkBoards(this.client, this.model, [
      ...whole.map((query): [Query, number] => [query, WHOLE_PAGE]),
      ...this.browsed.map((query): [Query, number] => [query, 100]),
    ]);
  }

  /** Runs a command of the CLI. The promise has the `child` process. */
  command(...args: string[]) {
    const { bin, environment } = this.stack;
    return promisify(execFile)(process.execPath, [bin, ...args], {
      env: { ...process.env, ...environment },
      maxBuffer: 1e8,
    });
  }

  /** Sends until acknowledged, and never again: an event lost after that shows as a difference. Gives those taken. */
  async send(route: 'http' | 'kafka', events: SentEvent[]): Promise<SentEvent[]> {
    const verdicts = this.model.counting.apply({ kind: 'send', route: 'live', events }, Date.now());
    await (route === 'http' ? this.client.send(events) : this.stack.broker.produce(events));
    return events.filter((_, index) => verdicts[index] === 'taken');
  }

  /** Only events, products and profiles are tried again, so the other steps need every server to be up. */
  async tell(step: Step): Promise<void> {
    const { client } = this;
    this.model.counting.apply(step, Date.now());
    if (step.kind === 'send') await (step.route === 'live' ? client.send : client.sendBySegment)(step.events);
    else if (step.kind === 'products') await client.put('/products', step.products);
    else if (step.kind === 'profiles') await client.put('/shoppers', step.profiles);
    else if (step.kind === 'erase') await client.admin('DELETE', `/shoppers/${step.id}`);
    else if (step.kind === 'import') await this.#import(step);
    else if (step.kind === 'undo') await this.startUndo(step);
    else {
      await (step.kind === 'exclude' ? this.startExclusion(step) : this.#lift(step));
      await waitUntil('every exclusion is applied', async () =>
        (await this.#exclusions()).every(({ state }) => state === 'applied'),
      );
    }
  }

  catchUp(): void {
    for (const step of this.unheard.splice(0)) this.model.counting.apply(step, Date.now());
  }

  /** Changes the past in some way, while no event is on its way. */
  revise(dice: Dice): Promise<void> {
    if (dice.chance(0.5)) return this.tell(this.revisions.excludeOrLift());
    return this.tell(dice.chance(0.5) ? this.revisions.erase() : this.regulars.lateVariants());
  }

  /** A file that overlaps the events so far. */
  importFile(): Promise<void> {
    const nowMs = Date.now();
    const rows = [
      ...this.traffic.file(ROWS_PER_FILE, nowMs),
      ...this.regulars.file(REGULARS_ROWS_PER_FILE, nowMs),
    ];
    return this.tell(this.revisions.import(rows));
  }

  startUndo({ name }: StepOf<'undo'>) {
    return this.command('import', 'undo', String(this.#importIds.get(name)));
  }

  startExclusion({ name, terms }: StepOf<'exclude'>, servers = this.stack.roles.bff) {
    return this.client.admin('POST', '/exclusions', { ...terms, note: name }, servers);
  }

  async #exclusions(): Promise<Exclusion[]> {
    return (await this.client.admin<{ list: Exclusion[] }>('GET', '/exclusions')).list;
  }

  async #lift({ name }: StepOf<'lift'>): Promise<void> {
    const exclusion = (await this.#exclusions()).find(({ note }) => note === name);
    if (!exclusion) throw new Violation(`${name} is no longer listed`);
    await this.client.admin('DELETE', `/exclusions/${exclusion.id}`);
  }

  async #import({ name, rows }: StepOf<'import'>): Promise<void> {
    const path = join(this.stack.dataDir, `${name}.ndjson`);
    writeFileSync(path, fileOf(rows));
    const { stdout } = await this.command('import', 'events', path, '--json');
    this.#importIds.set(name, JSON.parse(stdout).importId);
  }
}
