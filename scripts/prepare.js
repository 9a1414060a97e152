// npm runs this to pack, to install from a git URL, and also for `npm ci` and `npx` in the checkout.
import { existsSync } from 'node:fs';
import { setUp } from './setup.js';

const { npm_command: command, npm_config_ignore_scripts: ignoreScripts } = process.env;
const isPacking = command === 'pack' || command === 'publish';
// For a git URL, npm runs `npm install` in a clone and packs what that leaves.
const isFullInstall = command === 'install' && existsSync(new URL('../node_modules/turbo', import.meta.url));

// npm 10 runs `prepare` even when told to ignore scripts.
if ((isPacking || isFullInstall) && ignoreScripts !== 'true') setUp();
