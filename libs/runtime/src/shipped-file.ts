import { fileURLToPath } from 'node:url';

// This file and the bundle (services/cli/dist) both lie three folders below the package's root.
const packageRoot = new URL('../../../', import.meta.url);

/** The absolute path of a file that ships with bestboard, given its path in the repository. */
export function shippedFile(repositoryPath: string): string {
  return fileURLToPath(new URL(repositoryPath, packageRoot));
}
