import { readFileSync } from 'node:fs';
import { type Config, InputError, readConfig } from '@bestboard/ranking';
import { describeError, shippedFile } from '@bestboard/runtime';

const readJsonFile = (path: string): unknown => JSON.parse(new TextDecoder().decode(readFileSync(path)));

/** The shipped config, with the shop's own file laid over it. */
export function loadConfig(ownFile: string | undefined): Config {
  const shipped = readJsonFile(shippedFile('config/bestboard.json'));
  try {
    return readConfig(shipped, ownFile === undefined ? {} : readJsonFile(ownFile));
  } catch (error) {
    throw new InputError(
      `the config file ${ownFile ?? 'config/bestboard.json'} cannot be used: ${describeError(error)}`,
    );
  }
}
