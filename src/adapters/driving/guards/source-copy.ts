import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from './git.js';

/** Fills the folder, and gives the place in it that stands for `repo`. */
function checkOut(repo: string, commit: string | undefined, folder: string): string {
  const index = commit === undefined ? undefined : join(folder, '.index');
  const must = (args: string[], input?: string): string => {
    const output = git(repo, args, { index, input });
    if (output !== undefined) return output;
    throw new Error(`git ${args[0]} failed, so the gate did not run.`);
  };
  if (commit !== undefined) must(['read-tree', commit]);
  const files = must(['ls-files', '-z', '--', '*.ts', '*.json']);
  must(['checkout-index', '-z', '--stdin', `--prefix=${folder}/`], files);
  return join(folder, must(['rev-parse', '--show-prefix']));
}

/** Lends a copy of the sources of a commit, or else of those that are staged. */
export async function withSourceCopy<Result>(
  repo: string,
  commit: string | undefined,
  use: (root: string) => Promise<Result>,
): Promise<Result> {
  // Under the repository, so that its packages are found from there. The gate skips hidden folders.
  const folder = mkdtempSync(resolve(repo, '.suppa-staged-'));
  try {
    const root = checkOut(repo, commit, folder);
    mkdirSync(root, { recursive: true });
    return await use(root);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
