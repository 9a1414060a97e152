import { InputError } from '@bestboard/ranking';
import { writeFile } from 'atomically';
import type { Flag, FlagDocument } from '../document.ts';
import { ensureFlagsFile, readFlagsFile } from '../sources.ts';
import type { FlagStore } from './store.ts';

export function fileStore(path: string): FlagStore {
  const read = async () => {
    await ensureFlagsFile(path);
    return readFlagsFile(path);
  };
  const write = (document: FlagDocument) => writeFile(path, `${JSON.stringify(document, null, 2)}\n`);
  const edit = async (name: string, change: (flag: Flag) => void) => {
    const document = await read();
    const flag = document.features.find((feature) => feature.name === name);
    if (!flag) throw new InputError(`${path} has no flag ${name}`);
    change(flag);
    await write(document);
  };

  return {
    async create(flag) {
      const document = await read();
      if (document.features.some(({ name }) => name === flag.name)) return false;
      await write({ ...document, features: [...document.features, flag] });
      return true;
    },
    strategies: async (flag) => (await read()).features.find(({ name }) => name === flag)?.strategies ?? [],
    putStrategy: (name, position, strategy) =>
      edit(name, (flag) => flag.strategies.splice(position, 1, strategy)),
    setEnabled: (name, enabled) => edit(name, (flag) => Object.assign(flag, { enabled })),
  };
}
