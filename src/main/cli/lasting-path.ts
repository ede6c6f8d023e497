import { existsSync, realpathSync } from 'node:fs';

/** Homebrew, Snap and Scoop delete a version's folder at an upgrade, and keep a link to the current one. */
const LINKS: [versioned: RegExp, link: string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/(\/snap\/[^/]+)\/\d+\//, '$1/current/'],
  [/(\\scoop\\apps\\[^\\]+)\\[^\\]+\\/i, '$1\\current\\'],
];

/** The path by which this file will still be found after an upgrade. */
export function lastingPath(path: string): string {
  const isSameFile = (other: string): boolean =>
    existsSync(other) && realpathSync(other) === realpathSync(path);
  return (
    LINKS.map(([versioned, link]) => path.replace(versioned, link)).find(
      (one) => one !== path && isSameFile(one),
    ) ?? path
  );
}
