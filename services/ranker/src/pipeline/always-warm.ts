import { type BoardRequest, boardName, requestFor } from '@bestboard/boards';
import {
  type Calendar,
  type Config,
  EVERYONE,
  MOVEMENT_PLACES,
  PERIODS,
  type Pipeline,
  previousBoard,
  specifyBoard,
} from '@bestboard/ranking';

/** The boards that a shop's front page shows, by name: each ranking's default, for everyone, in every period. */
export function alwaysWarmBoards(
  pipeline: Pipeline,
  { rankings }: Config,
  calendar: Calendar,
): Map<string, BoardRequest> {
  const specs = Object.values(rankings).flatMap((ranking) => {
    const algorithm = ranking.algorithms[ranking.defaultAlgorithm];
    if (!algorithm || ranking.trend) return [];
    return PERIODS.map((period) =>
      specifyBoard(
        { ...EVERYONE, period, categories: [], includeSoldOut: false },
        ranking,
        algorithm,
        calendar,
      ),
    );
  });
  const requests = specs
    .filter((spec) => spec.pipeline === pipeline)
    .flatMap((spec) => [requestFor(spec, 1), requestFor(previousBoard(spec, calendar), MOVEMENT_PLACES)]);
  return new Map(requests.map((request) => [boardName(request.spec, request.depth), request]));
}
