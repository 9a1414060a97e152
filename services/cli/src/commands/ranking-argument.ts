import { Argument } from 'commander';

/** Rankings are named in capitals, and may be typed in any case, as in a query. */
export const rankingArgument = (usage = '<ranking>', description = 'such as POPULARITY') =>
  new Argument(usage, description).argParser((name) => name.toUpperCase());
