import { spawnSync } from 'node:child_process';

/** Its output, or nothing if it failed. */
export function git(folder: string, args: string[], input = ''): string | undefined {
  const { status, stdout } = spawnSync('git', args, {
    cwd: folder,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}
