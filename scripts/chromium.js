import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The headless shell comes first: it is the same engine, and starts in half the time.
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

const onPath = BROWSERS.flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

export const CHROMIUM = process.env.CHROMIUM ?? onPath.find(existsSync);
