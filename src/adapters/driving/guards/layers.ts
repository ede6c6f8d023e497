import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { decodeText } from '../../../domain/base/text/decode.js';
import { withClaudeHooks } from './claude-hooks.js';
import { git } from './git.js';
import { jobFor, withInclude, withRules } from './gitlab.js';
import { refusal } from './refusal.js';
import { AUTHORING_RULES, GATE_SCRIPT, GITLAB_JOB_FILE, HOOK_SCRIPT } from './texts.js';

/** What installing would do: a file's new text, or a setting of git's. */
export type GuardEdit =
  { path: string; text: string; isExecutable?: boolean } | { hooksPath: string };

const textOfFile = (path: string): string =>
  existsSync(path) ? decodeText(readFileSync(path), path) : '';

/** The text with our section renewed, or else put where `place` says. */
function withSection(
  path: string,
  [open, close]: [string, string],
  body: string,
  place: (section: string) => string,
): string {
  const text = textOfFile(path);
  const section = [open, body, close]
    .join('\n')
    .replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
  const [start, end] = [text.indexOf(open), text.indexOf(close)];
  if (start < 0 && end < 0) return place(section);
  // With a marker astray, what lies between two of them may be the repository's own text.
  if (start < 0 || end < start || text.lastIndexOf(open, end) !== start)
    throw refusal(`In ${path}, "${open}" and "${close}" are not a pair.`);
  return text.slice(0, start) + section + text.slice(end + close.length);
}

function claudeHooks(repo: string): GuardEdit[] {
  const path = join(repo, '.claude', 'settings.json');
  return [{ path, text: withClaudeHooks(textOfFile(path), path) }];
}

/** Setting a hooks path switches off the hooks in .git, so it is set only where there are none. */
function hooksFolder(repo: string): { folder: string; isNew: boolean } {
  if (git(repo, ['rev-parse', '--show-prefix']) !== '')
    throw refusal(`${repo} is not the top of a git repository.`);
  const configured = git(repo, ['config', '--type=path', 'core.hooksPath']);
  const folder = resolve(repo, configured ?? git(repo, ['rev-parse', '--git-path', 'hooks']) ?? '');
  if (configured === undefined) {
    const isUsed =
      existsSync(folder) && readdirSync(folder).some((name) => !name.endsWith('.sample'));
    return isUsed ? { folder, isNew: false } : { folder: join(repo, '.githooks'), isNew: true };
  }
  if (relative(repo, folder).startsWith('..'))
    throw refusal(`core.hooksPath is ${folder}, which other repositories may share.`);
  // Husky rewrites its own folder, and runs the hooks of the one above.
  return { folder: folder.replace(/(?<=\.husky)[\\/]_$/, ''), isNew: false };
}

function preCommit(repo: string): GuardEdit[] {
  const { folder, isNew } = hooksFolder(repo);
  const path = join(folder, 'pre-commit');
  const old = textOfFile(path);
  const shebang = /^#!.*\n/.exec(old)?.[0] ?? '';
  if (shebang && !/\b(ba|da|z)?sh\b/.test(shebang))
    throw refusal(`${path} is no shell script, so a line cannot be added to it.`);
  // Ahead of the repository's own lines, which may end in exit or exec.
  const place = (section: string): string =>
    `${shebang || '#!/bin/sh\n'}${section}\n${old.slice(shebang.length)}`;
  const text = withSection(
    path,
    ['# suppa-entity-guards: start', '# suppa-entity-guards: end'],
    `node ${HOOK_SCRIPT} commit || exit 1`,
    place,
  );
  return [{ path, text, isExecutable: true }, ...(isNew ? [{ hooksPath: '.githooks' }] : [])];
}

function gitlabJob(repo: string): GuardEdit[] {
  const [job, pipeline] = [join(repo, GITLAB_JOB_FILE), join(repo, '.gitlab-ci.yml')];
  const before = textOfFile(pipeline);
  const included = withInclude(before, pipeline);
  return [
    { path: job, text: withRules(textOfFile(job) || jobFor(repo, before), before) },
    { path: pipeline, text: included },
  ];
}

function agentNotes(repo: string): GuardEdit[] {
  const present = ['AGENTS.md', 'CLAUDE.md']
    .map((name) => join(repo, name))
    .filter((path) => existsSync(path));
  return (present.length > 0 ? present : [join(repo, 'AGENTS.md')]).map((path) => {
    const old = textOfFile(path);
    const place = (section: string): string => `${old}${old === '' ? '' : '\n'}${section}\n`;
    return {
      path,
      text: withSection(
        path,
        ['<!-- suppa-entity-guards: start -->', '<!-- suppa-entity-guards: end -->'],
        `\n${AUTHORING_RULES}\n`,
        place,
      ),
    };
  });
}

function isNeeded(edit: GuardEdit): boolean {
  if (!('path' in edit) || edit.text !== textOfFile(edit.path)) return true;
  // Git skips a hook that is not executable. Windows has no such bit.
  const needsBit = edit.isExecutable === true && process.platform !== 'win32';
  return needsBit && (statSync(edit.path).mode & 0o100) === 0;
}

/** Only what differs from the repository as it is. Any refusal comes before the first write. */
export function planGuards(repo: string): GuardEdit[] {
  const absent = [HOOK_SCRIPT, GATE_SCRIPT].find((script) => !existsSync(join(repo, script)));
  if (absent)
    throw refusal(
      `${absent} is not in ${repo}, and a hook that points at nothing guards nothing. Add suppa-mcp-2 to its devDependencies.`,
    );
  return [claudeHooks, preCommit, gitlabJob, agentNotes]
    .flatMap((layer) => layer(repo))
    .filter(isNeeded);
}
