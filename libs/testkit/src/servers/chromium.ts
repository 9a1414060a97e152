import { basename, dirname } from 'node:path';
import { findProgram, majorVersion, run } from '@bestboard/local-stack';
import { createLogger, describeError, shippedFile } from '@bestboard/runtime';

/** The browser for Playwright's `executablePath`: CHROMIUM_PATH, the machine's, or one installed now. */
export async function findChromium(log = createLogger('warn')): Promise<string> {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  // Loaded here, as it is slow to load and most test files need no browser.
  const downloaded = (await import('playwright-core')).chromium.executablePath();
  try {
    return await findProgram(
      {
        title: 'Chromium',
        executables: ['chromium', 'chromium-browser', 'google-chrome', 'Google Chrome', basename(downloaded)],
        folders: () => ['/Applications/Google Chrome.app/Contents/MacOS', dirname(downloaded)],
        accepts: async (path) => (await majorVersion(path)) > 0,
        apt: 'chromium',
        brew: '--cask google-chrome',
      },
      log,
    );
  } catch (notFound) {
    log.info('Downloading Chromium with Playwright');
    const install = [shippedFile('node_modules/playwright-core/cli.js'), 'install', '--no-shell', 'chromium'];
    await run(process.execPath, install).catch((error) => {
      throw new Error(`${describeError(error)}\n${describeError(notFound)}`);
    });
    return downloaded;
  }
}
