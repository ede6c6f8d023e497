import { text } from 'node:stream/consumers';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import * as z from 'zod';
import { invalidArgument } from '../../../domain/base/errors.js';
import { judgeCode, type CodeVerdict } from '../../../domain/operations/entity-code/judge-code.js';
import { reportOf, REPORTS, textReport } from '../../../domain/operations/entity-code/reports.js';
import type { SourceReader } from '../../../domain/ports/source-reader.js';
import { git } from './git.js';
import { judgeChange } from './judge-change.js';
import { withSourceCopy } from './source-copy.js';
import { AUTHORING_RULES } from './texts.js';

const SCHEMA_FILE = /\.(entity|seed|module)\.ts$/;
/** An enum or a compiler setting can break an entity in another file. Git ends each path with \0. */
const READ_BY_GATE = /\.(ts|json)\0/;
/** With this exit code, Claude Code shows the agent what went to stderr. */
const BLOCK = 2;

const USAGE = `Usage: validate-suppa-schema.mjs [app root] [--no-strict] [--report ${REPORTS.join('|')}]`;
const GATE_OPTIONS = {
  'no-strict': { type: 'boolean' },
  report: { type: 'string', default: 'text' },
  help: { type: 'boolean', short: 'h' },
} satisfies ParseArgsConfig['options'];

export async function gateCommand(args: string[], reader: SourceReader): Promise<number> {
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
  const verdict = judgeCode(await reader.read(root), !values['no-strict']);
  const report = await reportOf(verdict, kind);
  process.stdout.write(typeof report === 'string' ? report : `${JSON.stringify(report)}\n`);
  return verdict.passed ? 0 : 1;
}

function refuseUnless(verdict: CodeVerdict, code: number): number {
  if (!verdict.passed) process.stderr.write(textReport(verdict));
  return verdict.passed ? 0 : code;
}

/** Judges what is staged, not what lies in the folder. */
async function beforeCommit(repo: string, reader: SourceReader): Promise<number> {
  const staged = git(repo, ['diff', '--cached', '--name-only', '--no-renames', '-z']);
  if (staged !== undefined && !READ_BY_GATE.test(staged)) return 0;
  const verdict = await withSourceCopy(repo, undefined, (copy) => judgeChange(repo, copy, reader));
  return refuseUnless(verdict, 1);
}

const eventShape = z.object({
  tool_input: z.object({ file_path: z.string() }).optional().catch(undefined),
  stop_hook_active: z.boolean().optional(),
});

/** `moment` is commit, or one of Claude Code's: before, after or stop. */
export async function hookCommand([moment]: string[], reader: SourceReader): Promise<number> {
  if (moment === 'commit') return beforeCommit(process.cwd(), reader);
  const repo = process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  const event = eventShape.parse(JSON.parse(await text(process.stdin)));
  const judgeFolder = async (): Promise<number> =>
    refuseUnless(await judgeChange(repo, repo, reader), BLOCK);
  if (moment === 'stop') {
    const changed = git(repo, ['status', '--porcelain', '-z', '--untracked-files=all']) ?? '';
    // Refusing a second time would trap an agent that cannot mend it.
    return event.stop_hook_active || !READ_BY_GATE.test(changed) ? 0 : judgeFolder();
  }
  if (!SCHEMA_FILE.test(event.tool_input?.file_path ?? '')) return 0;
  if (moment === 'after') return judgeFolder();
  process.stdout.write(
    JSON.stringify({
      hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: AUTHORING_RULES },
    }),
  );
  return 0;
}
