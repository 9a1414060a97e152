import { readFileSync } from 'node:fs';
import { shippedFile } from '@bestboard/runtime';

export const VERSION: string = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8')).version;
