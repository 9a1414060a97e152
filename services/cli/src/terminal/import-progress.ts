import type { RowProblem } from '@bestboard/ingest';
import { createProgressBar } from './progress-bar.ts';
import { printable } from './table.ts';

const PROBLEMS_ON_A_TERMINAL = 20;

/** What an import says on standard error. A terminal gets a bar and the first problems; a file or pipe, every problem. */
export class ImportProgress {
  readonly #bar = createProgressBar();
  readonly #heldBack: string[] = [];
  #problems = 0;
  #stage: string | undefined;

  show(stage: string, done: number, total: number): void {
    if (stage === this.#stage) this.#bar.update(done);
    else this.#bar.start(total, done, { stage });
    this.#stage = stage;
  }

  report({ path, place, reason }: RowProblem): void {
    const text = printable(`${path}: ${place}: ${reason}`);
    if (!process.stderr.isTTY) console.error(text);
    else if (++this.#problems <= PROBLEMS_ON_A_TERMINAL) this.#heldBack.push(text);
  }

  end(): void {
    this.#bar.stop();
    for (const text of this.#heldBack) console.error(text);
    const more = this.#problems - this.#heldBack.length;
    if (more > 0) console.error(`… and ${more} more. To list them all, run it again with 2> problems.txt`);
  }
}
