import { Regulars, Revisions } from '@bestboard/testkit';

const RACING_BATCHES = 12;

/** The part of a model run that tangles and changes a shop's past: the regulars, files, undo and exclusions. */
export function pastOf({ shop, model, tell, excludeAsForetold }, dice, traffic) {
  const regulars = new Regulars(dice, true);
  const revisions = new Revisions(dice, model.clock, [traffic.recent, regulars.recent]);
  const now = shop.ledger.clock;
  const revise = (step) => (step.kind === 'exclude' ? excludeAsForetold(step) : tell(step));

  async function hearRegulars(deliveries) {
    for (let count = 0; count < deliveries; count++) await tell(regulars.delivery(1 + dice.below(15), now()));
  }

  return {
    hearRegulars,

    /** Files that overlap earlier events and each other, and that the regulars then overlap. */
    async importFiles(rowCount) {
      await tell(revisions.import([...traffic.file(rowCount, now()), ...regulars.file(15, now())]));
      await hearRegulars(3);
    },

    /** Changes the past while no event is on its way. */
    async reviseAtRest() {
      await revise(revisions.excludeOrLift());
      await tell(dice.chance(0.7) ? revisions.erase() : regulars.lateVariants());
    },

    /** Changes the past in two ways at once, while events come. */
    async reviseInTraffic({ undoes }) {
      const how = { isRacing: true };
      const steps = [revisions.excludeOrLift(how), undoes ? revisions.undo() : regulars.lateVariants()];
      // Made beforehand, so that the seed alone decides them.
      traffic.startRound(how);
      const streams = [
        Array.from({ length: RACING_BATCHES }, () => ({
          kind: 'send',
          route: 'live',
          events: traffic.more(20, now()),
        })),
        Array.from({ length: RACING_BATCHES }, () => regulars.delivery(4, now(), how)),
      ];
      const inTurn = async (stream) => {
        for (const step of stream) await tell(step, how);
      };
      await Promise.all([...streams.map(inTurn), ...steps.map((step) => tell(step))]);
    },

    /** One step of the regulars' history, of any kind. */
    async stepRegulars() {
      const delivery = () => regulars.delivery(1 + dice.below(12), now());
      const makers = [
        ...Array(7).fill(delivery),
        ...Array(2).fill(() => revisions.import(regulars.file(8, now()))),
        ...Array(2).fill(() => revisions.excludeOrLift()),
        () => (revisions.canUndo ? revisions.undo() : delivery()),
        () => revisions.erase(),
        () => regulars.lateVariants(),
      ];
      await revise(dice.pick(makers)());
    },

    /** Call before a leap of the clock that outlasts the memory of event ids. */
    forget() {
      for (const { recent } of [traffic, regulars]) recent.forget();
    },
  };
}
