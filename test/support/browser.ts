import { afterAll, beforeAll } from '@jest/globals';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

/** Tests that need it are skipped where there is none. `.ci/run` installs it. */
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find(existsSync);

/** So that no page can reach Google, whatever it asks for. */
const LOOPBACK_ONLY = [
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

/** Gives a function that opens a fresh tab. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    if (CHROMIUM)
      browser = await chromium.launch({
        executablePath: CHROMIUM,
        args: ['--disable-quic', '--disable-gpu', ...LOOPBACK_ONLY],
      });
  }, 60_000);
  afterAll(() => browser?.close());
  return (options = {}) => browser.newPage(options);
}
