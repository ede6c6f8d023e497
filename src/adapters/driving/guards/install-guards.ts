import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import { git } from './git.js';
import { planGuards, textOfFile, type GuardEdit } from './layers.js';

const USAGE = 'Usage: suppa-entity-guards <repository> [--dry-run]';

const dependencies = z.record(z.string(), z.unknown()).default({});
const manifestShape = z.object({
  dependencies,
  devDependencies: dependencies,
  peerDependencies: dependencies,
});

/** To stderr: under npx, an install shares its stdout with JSON-RPC. */
const tellUser = (line: string): void => void process.stderr.write(`${line}\n`);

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
    tellUser(USAGE);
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

/** TypeORM repositories have *.entity.ts files too, so only a dependency counts. */
function usesSuppa(repo: string): boolean {
  const manifest = manifestShape.parse(
    JSON.parse(textOfFile(join(repo, 'package.json')).trim() || '{}'),
  );
  return Object.values(manifest).some((names) =>
    Object.keys(names).some((name) => name.startsWith('@suppa/')),
  );
}

/** Installing a package is no permission to configure an unrelated project, so this mostly declines. */
export function installUnasked(env: NodeJS.ProcessEnv): void {
  const repo = env.INIT_CWD;
  const isIn = (name: string): boolean => !['', 'false', '0', undefined].includes(env[name]);
  const isElsewhere =
    isIn('npm_config_global') || env.npm_config_location === 'global' || env.npm_command === 'exec';
  if (repo === undefined || isIn('SUPPA_NO_GUARD_INSTALL') || isIn('CI') || isElsewhere) return;
  try {
    if (!usesSuppa(repo)) return;
    const edits = planGuards(repo);
    for (const edit of edits) applyEdit(repo, edit);
    if (edits.length > 0)
      tellUser(
        'suppa-mcp-2: installed the entity-code guards. SUPPA_NO_GUARD_INSTALL=1 prevents this.',
      );
  } catch (error) {
    tellUser(
      `suppa-mcp-2: the entity-code guards were not installed. ${messageOf(error)} Run: npx suppa-entity-guards .`,
    );
  }
}
