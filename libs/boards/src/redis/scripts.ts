import { readFileSync } from 'node:fs';
import { shippedFile } from '@bestboard/runtime';

/** Redis refuses it before its first command, if it is full, read-only or cannot save. */
const WRITES = '#!lua';
/** The same, but it also runs when Redis is full. */
const WRITES_WHEN_FULL = '#!lua flags=allow-oom';
/** With no such line it always runs, and only the writes in it can be refused. */
const READS = '';

const fenced = (firstLine: string, ...files: string[]) => [
  firstLine,
  ...['fence', ...files].map((file) => `lane/${file}`),
];

const SCRIPTS = {
  claim: [WRITES_WHEN_FULL, 'lane/claim'],
  moveCursor: fenced(WRITES_WHEN_FULL, 'move-cursor'),
  updateBoards: fenced(WRITES, 'update-boards'),
  trimBoards: fenced(WRITES_WHEN_FULL, 'trim-boards'),
  replaceBoards: fenced(WRITES, 'replace-boards'),
  fillDraft: fenced(WRITES, 'fill-draft'),
  addToBuckets: fenced(WRITES, 'add-to-buckets'),
  listBuckets: fenced(WRITES_WHEN_FULL, 'list-buckets'),
  rollUp: fenced(WRITES, 'union', 'roll-up'),
  assembleWindow: fenced(WRITES, 'union', 'assemble-window'),
  drop: fenced(WRITES_WHEN_FULL, 'drop'),
  forget: fenced(WRITES_WHEN_FULL, 'forget'),
  want: [WRITES, 'want'],
  note: [WRITES_WHEN_FULL, 'note'],
  mark: [WRITES_WHEN_FULL, 'mark'],
  room: [WRITES, 'room'],
  probe: [WRITES, 'probe'],
  read: [READS, 'read'],
  watch: [READS, 'watch'],
  sample: [READS, 'sample'],
  time: [READS, 'time'],
};
export type Script = keyof typeof SCRIPTS;

const sourceOf = (file: string) => readFileSync(shippedFile(`libs/boards/lua/${file}.lua`), 'utf8');
let loaded: Record<string, { lua: string }> | undefined;

/** As ioredis takes them. Each becomes a method of the client, such as `readScript`. */
export function loadScripts(): Record<string, { lua: string }> {
  loaded ??= Object.fromEntries(
    Object.entries(SCRIPTS).map(([name, [firstLine, ...files]]) => [
      `${name}Script`,
      { lua: [firstLine, ...files.map(sourceOf)].join('\n') },
    ]),
  );
  return loaded;
}
