import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { git } from './git.js';
import { planGuards, type GuardEdit } from './layers.js';

const USAGE = 'Usage: suppa-entity-guards <repository> [--dry-run]';

function applyEdit(repo: string, edit: GuardEdit): void {
  if ('hooksPath' in edit) {
    if (git(repo, ['config', 'core.hooksPath', edit.hooksPath]) === undefined)
      throw new Error('core.hooksPath could not be set.');
    return;
  }
  mkdirSync(dirname(edit.path), { recursive: true });
  writeFileSync(edit.path, edit.text);
  if (edit.isExecutable) chmodSync(edit.path, 0o755);
}

export function installCommand(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { 'dry-run': { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  const [given, ...others] = positionals;
  if (values.help || given === undefined || others.length > 0) {
    process.stderr.write(`${USAGE}\n`);
    return values.help ? 0 : 2;
  }
  const repo = resolve(given);
  const edits = planGuards(repo);
  for (const edit of edits) {
    if (!values['dry-run']) applyEdit(repo, edit);
    const what = 'path' in edit ? relative(repo, edit.path) : `git's core.hooksPath`;
    process.stdout.write(`${values['dry-run'] ? 'Would write' : 'Wrote'} ${what}\n`);
  }
  if (edits.length === 0) process.stdout.write('The guards are in place.\n');
  return 0;
}
