import { InputError } from '@bestboard/ranking';
import { writeFile } from 'atomically';
import { type Flag, nameOf, outlineSchema, parseDocument, validateJson } from '../document.ts';
import { ensureFlagsFile, readFlagsFile } from '../sources.ts';
import type { FlagStore } from './store.ts';

export function fileStore(path: string): FlagStore {
  /** One flag, and the way to save it. Every other stays as it is written. */
  const open = async (name: string) => {
    await ensureFlagsFile(path);
    const text = await readFlagsFile(path);
    const flag = parseDocument(text, path, [name]).features.find((feature) => feature.name === name);
    const save = (changed: Flag) => {
      const outline = validateJson(text, outlineSchema, path);
      const at = outline.features.findIndex((feature) => nameOf(feature) === name);
      outline.features[at < 0 ? outline.features.length : at] = changed;
      return writeFile(path, `${JSON.stringify(outline, null, 2)}\n`);
    };
    return { flag, save };
  };
  const edit = async (name: string, change: (flag: Flag) => void) => {
    const { flag, save } = await open(name);
    if (!flag) throw new InputError(`${path} has no flag ${name}`);
    change(flag);
    await save(flag);
  };

  return {
    async create(made) {
      const { flag, save } = await open(made.name);
      if (!flag) await save(made);
      return !flag;
    },
    strategies: async (name) => (await open(name)).flag?.strategies ?? [],
    putStrategy: (name, position, strategy) =>
      edit(name, (flag) => flag.strategies.splice(position, 1, strategy)),
    setEnabled: (name, enabled) => edit(name, (flag) => Object.assign(flag, { enabled })),
  };
}
