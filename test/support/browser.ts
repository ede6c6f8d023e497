import { afterAll, beforeAll } from '@jest/globals';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

/** Tests that need it are skipped where there is none. `.ci/run` installs it. */
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find(existsSync);

/** Gives a function that opens a fresh tab. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    if (CHROMIUM)
      browser = await chromium.launch({
        executablePath: CHROMIUM,
        args: ['--disable-quic', '--disable-gpu'],
      });
  }, 60_000);
  afterAll(() => browser?.close());
  return (options = {}) => browser.newPage(options);
}
