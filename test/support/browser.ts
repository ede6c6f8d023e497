import { afterAll, beforeAll } from '@jest/globals';
import { chromium } from 'playwright-core';
import { CHROMIUM } from '../../scripts/chromium.js';

/** Tests that need it are skipped where there is none. `.ci/run` installs it. */
export { CHROMIUM };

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

/** This click closes Google's pop-up, which Playwright's own click could report as a failure. */
export const continueIn = (popup) =>
  popup
    .getByRole('button', { name: /Continue as/ })
    .evaluate((button) => void setTimeout(() => button.click()));
