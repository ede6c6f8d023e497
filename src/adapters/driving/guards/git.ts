import { spawnSync } from 'node:child_process';

export interface GitOptions {
  input?: string | undefined;
  /** A file to use in place of the repository's index. */
  index?: string | undefined;
}

/** Its output, or nothing if it failed. */
export function git(
  folder: string,
  args: string[],
  { input = '', index }: GitOptions = {},
): string | undefined {
  const { status, stdout } = spawnSync('git', args, {
    cwd: folder,
    env: { ...process.env, ...(index !== undefined && { GIT_INDEX_FILE: index }) },
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}
