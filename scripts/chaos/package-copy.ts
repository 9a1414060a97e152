import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shippedFile } from '@bestboard/runtime';

const LEFT_OUT = ['node_modules', 'test', '.turbo'];

/** Safeguards to take out of the copy, to show that the run notices: a folder, a text in it, and its stand-in. */
export const MUTATIONS = {
  /** A ranker that takes a lane over trusts the boards that it finds there. */
  takeover: ['services/cli/dist', /state \? inherit\(lane\) :/, 'state ? void 0 :'],
  /** Redis takes a step whatever state the lane is in. */
  fence: [
    'libs/boards/lua/lane',
    /if redis\.call\('HGET', STATE, 'step'\) ~= ARGV\[1\] then/,
    'if false then',
  ],
  /** A recount that was cut off is taken for done. */
  resume: ['services/cli/dist', /claimed\.place \?\? void 0/, 'claimed.place ? { phase: 9 } : void 0'],
} as const;

export type Mutation = keyof typeof MUTATIONS;

function mutate(root: string, mutation: Mutation): void {
  const [folder, original, replacement] = MUTATIONS[mutation];
  const files = readdirSync(join(root, folder))
    .filter((name) => /\.(js|lua)$/.test(name))
    .map((name) => join(root, folder, name))
    .filter((file) => original.test(readFileSync(file, 'utf8')));
  if (files.length === 0) throw new Error(`${folder} no longer has ${original}; update MUTATIONS`);
  for (const file of files) writeFileSync(file, readFileSync(file, 'utf8').replace(original, replacement));
}

/** Copies the built package into `root`, where no later build or edit reaches it. Gives the path of its CLI. */
export function copyPackage(root: string, mutation?: Mutation): string {
  const filter = (path: string) => !LEFT_OUT.includes(basename(path));
  for (const part of ['package.json', 'config', 'libs', 'services'])
    cpSync(shippedFile(part), join(root, part), { recursive: true, filter });
  symlinkSync(shippedFile('node_modules'), join(root, 'node_modules'));
  if (mutation) mutate(root, mutation);
  return join(root, 'services/cli/bin/bestboard.js');
}
