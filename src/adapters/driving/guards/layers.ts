import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isSeq, parseDocument } from 'yaml';
import * as z from 'zod';
import { SuppaError } from '../../../domain/errors.js';
import { git } from './git.js';
import { AUTHORING_RULES, GATE_SCRIPT, GITLAB_JOB, GITLAB_JOB_FILE, HOOK_SCRIPT } from './texts.js';

/** What installing would do: a file's new text, or a setting of git's. */
export type GuardEdit =
  { path: string; text: string; isExecutable?: boolean } | { hooksPath: string };

export const textOfFile = (path: string): string =>
  existsSync(path) ? readFileSync(path, 'utf8') : '';

const refusal = (message: string): SuppaError =>
  new SuppaError('conflict', message, 'Nothing was written. Mend that, and run it again.');

/** The text with our section renewed, or else put where `place` says. */
function withSection(
  text: string,
  [open, close]: [string, string],
  body: string,
  place: (section: string) => string,
): string {
  const section = [open, body, close]
    .join('\n')
    .replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
  const [start, end] = [text.indexOf(open), text.indexOf(close)];
  return start >= 0 && end > start
    ? text.slice(0, start) + section + text.slice(end + close.length)
    : place(section);
}

const HOOK_EVENTS = { PreToolUse: 'before', PostToolUse: 'after', Stop: 'stop' };
const settingsShape = z.object({ hooks: z.record(z.string(), z.array(z.unknown())).default({}) });

function claudeHooks(repo: string): GuardEdit[] {
  const path = join(repo, '.claude', 'settings.json');
  let text = textOfFile(path).replace(/^\uFEFF/, '') || '{}\n';
  const errors: ParseError[] = [];
  const settings = settingsShape.safeParse(parse(text, errors, { allowTrailingComma: true })).data;
  if (!settings || errors.length > 0) throw refusal(`${path} cannot be read as settings.`);
  for (const [event, moment] of Object.entries(HOOK_EVENTS)) {
    if (JSON.stringify(settings.hooks[event] ?? []).includes(HOOK_SCRIPT)) continue;
    const hooks = [
      { type: 'command', command: `node "$CLAUDE_PROJECT_DIR/${HOOK_SCRIPT}" ${moment}` },
    ];
    const entry = event === 'Stop' ? { hooks } : { matcher: 'Write|Edit|MultiEdit', hooks };
    text = applyEdits(
      text,
      modify(text, ['hooks', event, -1], entry, {
        formattingOptions: { insertSpaces: true, tabSize: 2 },
      }),
    );
  }
  return [{ path, text }];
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
    old,
    ['# suppa-entity-guards: start', '# suppa-entity-guards: end'],
    `node ${HOOK_SCRIPT} commit || exit 1`,
    place,
  );
  return [{ path, text, isExecutable: true }, ...(isNew ? [{ hooksPath: '.githooks' }] : [])];
}

function withInclude(text: string, path: string): string {
  if (text.includes(GITLAB_JOB_FILE)) return text;
  const document = parseDocument(text);
  if (document.errors.length > 0) throw refusal(`${path} is not one valid YAML document.`);
  const [present, ours] = [document.get('include', true), { local: GITLAB_JOB_FILE }];
  if (present === undefined)
    return `${text}${text === '' ? '' : '\n'}include:\n  - local: ${GITLAB_JOB_FILE}\n`;
  if (isSeq(present)) present.add(ours);
  else document.set('include', document.createNode([present, ours]));
  return document.toString({ lineWidth: 0 });
}

function gitlabJob(repo: string): GuardEdit[] {
  const [job, pipeline] = [join(repo, GITLAB_JOB_FILE), join(repo, '.gitlab-ci.yml')];
  return [
    { path: job, text: textOfFile(job) || GITLAB_JOB },
    { path: pipeline, text: withInclude(textOfFile(pipeline), pipeline) },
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
        old,
        ['<!-- suppa-entity-guards: start -->', '<!-- suppa-entity-guards: end -->'],
        `\n${AUTHORING_RULES}\n`,
        place,
      ),
    };
  });
}

/** Only what differs from the repository as it is. Any refusal comes before the first write. */
export function planGuards(repo: string): GuardEdit[] {
  const absent = [HOOK_SCRIPT, GATE_SCRIPT].find((script) => !existsSync(join(repo, script)));
  if (absent)
    throw refusal(
      `${absent} is not in ${repo}, and a hook that points at nothing guards nothing. Add suppa-mcp-2 to its devDependencies.`,
    );
  const edits = [claudeHooks, preCommit, gitlabJob, agentNotes]
    .flatMap((layer) => layer(repo))
    .filter((edit) => !('path' in edit) || edit.text !== textOfFile(edit.path));
  const damaged = edits.find((edit) => 'path' in edit && edit.text.includes('\uFFFD'));
  if (damaged && 'path' in damaged)
    throw refusal(`${damaged.path} is not UTF-8, and rewriting it would damage it.`);
  return edits;
}
