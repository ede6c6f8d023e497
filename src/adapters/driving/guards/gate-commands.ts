import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import * as z from 'zod';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { CodeVerdict } from '../../../domain/operations/entity-code/judge-code.js';
import { reportOf, REPORTS, textReport } from '../../../domain/operations/entity-code/reports.js';
import { git } from './git.js';
import { AUTHORING_RULES } from './texts.js';

export type CheckCode = (root: string, strict: boolean) => Promise<CodeVerdict>;

const SCHEMA_FILE = /\.(entity|seed|module)\.ts$/m;
/** With this exit code, Claude Code shows the agent what went to stderr. */
const BLOCK = 2;

const USAGE = `Usage: validate-suppa-schema.mjs [app root] [--no-strict] [--report ${REPORTS.join('|')}]`;
const GATE_OPTIONS = {
  'no-strict': { type: 'boolean' },
  report: { type: 'string', default: 'text' },
  help: { type: 'boolean', short: 'h' },
} satisfies ParseArgsConfig['options'];

export async function gateCommand(args: string[], gate: CheckCode): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: GATE_OPTIONS,
  });
  if (values.help) {
    process.stdout.write(`${USAGE}\n`);
    return 0;
  }
  const [root = '.', ...others] = positionals;
  if (others.length > 0) throw invalidArgument('The gate checks one folder at a time.', USAGE);
  const kind = REPORTS.find((known) => known === values.report);
  if (!kind)
    throw invalidArgument(
      `There is no report ${values.report}.`,
      `Use one of: ${REPORTS.join(', ')}.`,
    );
  const verdict = await gate(root, !values['no-strict']);
  const report = await reportOf(verdict, kind);
  process.stdout.write(typeof report === 'string' ? report : `${JSON.stringify(report)}\n`);
  return verdict.passed ? 0 : 1;
}

function refuseUnless(verdict: CodeVerdict, code: number): number {
  if (!verdict.passed) process.stderr.write(textReport(verdict));
  return verdict.passed ? 0 : code;
}

/** Judges what is staged, not what lies in the folder. */
async function beforeCommit(repo: string, gate: CheckCode): Promise<number> {
  const staged = git(repo, ['diff', '--cached', '--name-only', '-z'])?.split('\0') ?? [];
  if (!staged.some((path) => /\.ts$|tsconfig/.test(path))) return 0;
  // Under the repository, so that its packages are found from there. The gate skips hidden folders.
  const copy = mkdtempSync(join(repo, '.suppa-staged-'));
  try {
    const files = git(repo, ['ls-files', '-z', '--', '*.ts', '*.json']);
    if (
      files === undefined ||
      git(repo, ['checkout-index', '-z', '--stdin', `--prefix=${copy}/`], files) === undefined
    ) {
      throw new Error('The staged files could not be read, so the gate did not run.');
    }
    return refuseUnless(await gate(copy, true), 1);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const eventShape = z.object({
  tool_input: z.object({ file_path: z.string() }).optional().catch(undefined),
  stop_hook_active: z.boolean().optional(),
});

/** `moment` is commit, or one of Claude Code's: before, after or stop. */
export async function hookCommand([moment]: string[], gate: CheckCode): Promise<number> {
  if (moment === 'commit') return beforeCommit(process.cwd(), gate);
  const repo = process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  const event = eventShape.parse(JSON.parse(await text(process.stdin)));
  if (moment === 'stop') {
    const changed =
      git(repo, ['status', '--porcelain', '-z', '--untracked-files=all'])?.replaceAll('\0', '\n') ??
      '';
    // Refusing a second time would trap an agent that cannot mend it.
    return event.stop_hook_active || !SCHEMA_FILE.test(changed)
      ? 0
      : refuseUnless(await gate(repo, true), BLOCK);
  }
  if (!SCHEMA_FILE.test(event.tool_input?.file_path ?? '')) return 0;
  if (moment === 'after') return refuseUnless(await gate(repo, true), BLOCK);
  process.stdout.write(
    JSON.stringify({
      hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: AUTHORING_RULES },
    }),
  );
  return 0;
}
