import { hash } from 'node:crypto';
import {
  type Audience,
  type BoardSpec,
  type Grain,
  type Pipeline,
  type Signal,
  signalsOf,
  type TallySpec,
} from '@bestboard/ranking';

/** A lane is one pipeline's work for one audience. It has its own cursor, and its keys share a cluster slot. */
export interface LaneId {
  shopId: string;
  pipeline: Pipeline;
  audience: Audience;
}

/** Raise it when stored records change shape: Redis is then filled anew under other keys. */
const FORMAT = 1;
const MAX_CATEGORY_CHARS = 200;

export function laneKeys({ shopId, pipeline, audience }: LaneId) {
  const prefix = `bestboard:${FORMAT}:${shopId}:{${pipeline}:${audience.gender}:${audience.age}}:`;
  return {
    prefix,
    /** Hash: the fence's step, the cursor, and the revision of the last change to a board. */
    state: `${prefix}state`,
    /** Set: every key that the ranker has made, so that none is ever left behind, and none goes unnoticed. */
    owned: `${prefix}owned`,
    /** Hashes by name: the records of buckets, the records of boards, and boards' revisions. */
    buckets: `${prefix}buckets`,
    boards: `${prefix}boards`,
    revisions: `${prefix}revisions`,
    /** Hashes by board name, written by readers: requests for boards, and the second of the last read. */
    wanted: `${prefix}wanted`,
    readAt: `${prefix}readAt`,
    /** Rung by readers, with their audience, to wake the ranker. Only the lane of everyone has one. */
    bell: `${prefix}bell`,
    /** Expires unless the ranker keeps up. */
    alive: `${prefix}alive`,
    /** Where a long board is put together before it is renamed into place. */
    draft: `${prefix}draft`,
    /** Where `ZUNIONSTORE` puts a window for the ranker to take. */
    window: `${prefix}window`,
  };
}

export type LaneKeys = ReturnType<typeof laneKeys>;

/** There for a while after a board found no room. */
export const refusalKey = ({ prefix }: LaneKeys, board: string) => `${prefix}refused:${board}`;

const compactTime = (ms: number) => new Date(ms).toISOString().slice(0, -8).replace(/[-:]/g, '');

export function bucketName(grain: Grain, fromMs: number): string {
  return `bucket:${grain}:${compactTime(fromMs)}Z`;
}

/** Such as `DAILY:views*1+likes*2+orders*7`. Algorithms with the same proportions share their keys. */
function describeTally({ weights, window }: TallySpec): string {
  const { period, startWallMs, bucketsBack, carryOver, decay } = window;
  const when = [
    period,
    startWallMs !== undefined && compactTime(startWallMs),
    bucketsBack && `back${bucketsBack}`,
    carryOver && `carry${carryOver}`,
    decay && `halfLife${decay.halfLifeHours}`,
  ];
  const terms = signalsOf(weights).map((signal) => `${signal}*${weights[signal]}`);
  return `${when.filter(Boolean).join(',')}:${terms.join('+')}`;
}

export const bucketKey = ({ prefix }: LaneKeys, name: string, signal: Signal) => `${prefix}${name}:${signal}`;

/** Boards with the same scores have the same, and their names start with it. */
export function tallyName({ tally, trend }: BoardSpec): string {
  return `${trend ? `trend*${trend.pointValue}` : 'board'}:${describeTally(tally)}`;
}

export function boardName(spec: BoardSpec, depth: number): string {
  const { categories, includeSoldOut } = spec;
  const paths = categories.map((path) => encodeURIComponent(path).replaceAll('%2F', '/')).join(',') || 'ALL';
  const parts = [
    tallyName(spec),
    paths.length > MAX_CATEGORY_CHARS ? `#${hash('sha256', paths, 'base64url')}` : paths,
    includeSoldOut && 'withSoldOut',
    depth ? `top${depth}` : 'whole',
  ];
  return parts.filter(Boolean).join(':');
}
