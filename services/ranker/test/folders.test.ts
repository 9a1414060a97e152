import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const LAYERS = [['sums'], ['boards', 'buckets'], ['lane'], ['memory'], ['pipeline'], ['verify'], ['upkeep']];
const SOURCE = new URL('../src/', import.meta.url);

test("the ranker's folders import one way", () => {
  const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
  const imports = readdirSync(SOURCE, { recursive: true })
    .filter((path) => /\/.+\.ts$/.test(path))
    .flatMap((path) =>
      [...readFileSync(new URL(path, SOURCE), 'utf8').matchAll(/from '\.\.\/(\w+)\//g)].map(([, to]) => [
        path,
        to,
      ]),
    );
  expect(imports).toContainEqual(['lane/lane.ts', 'boards']);
  expect(imports.filter(([path, to]) => layerOf(to) >= layerOf(path.split('/')[0]))).toEqual([]);
});
