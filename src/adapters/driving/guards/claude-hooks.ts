import { applyEdits, modify, parse, type JSONPath, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { refusal } from './refusal.js';
import { HOOK_SCRIPT } from './texts.js';

const HOOK_EVENTS = { PreToolUse: 'before', PostToolUse: 'after', Stop: 'stop' };
const settingsShape = z.object({ hooks: z.record(z.string(), z.array(z.unknown())).default({}) });
const groupShape = z
  .object({ hooks: z.array(z.object({ command: z.string() }).catch({ command: '' })) })
  .catch({ hooks: [] });

/**
 * One line for sh and for PowerShell. For the latter, Claude Code fills in the folder only if it is in
 * braces, and the exit code 2 that blocks would come out as 1. In sh, $LASTEXITCODE is empty.
 */
const commandFor = (moment: string): string =>
  `node "\${CLAUDE_PROJECT_DIR}/${HOOK_SCRIPT}" ${moment}; exit $LASTEXITCODE`;

/** Whatever the user has put around our command stays. */
function repaired(command: string, moment: string): string {
  const braced = command.replace(/\$CLAUDE_PROJECT_DIR\b/g, () => '${CLAUDE_PROJECT_DIR}');
  return commandFor(moment).startsWith(`${braced};`) ? commandFor(moment) : braced;
}

function editsFor(event: string, moment: string, groups: unknown[]): [JSONPath, unknown][] {
  if (!JSON.stringify(groups).includes(HOOK_SCRIPT)) {
    const hooks = [{ type: 'command', command: commandFor(moment) }];
    const group = event === 'Stop' ? { hooks } : { matcher: 'Write|Edit|MultiEdit', hooks };
    return [[['hooks', event, -1], group]];
  }
  return groups.flatMap((group, groupAt) =>
    groupShape.parse(group).hooks.flatMap(({ command }, at): [JSONPath, unknown][] => {
      const wanted = command.includes(HOOK_SCRIPT) ? repaired(command, moment) : command;
      return wanted === command
        ? []
        : [[['hooks', event, groupAt, 'hooks', at, 'command'], wanted]];
    }),
  );
}

/** Claude Code's settings, with our hooks added or brought up to date. */
export function withClaudeHooks(old: string, path: string): string {
  const before = old || '{}\n';
  const errors: ParseError[] = [];
  const settings = settingsShape.safeParse(
    parse(before, errors, { allowTrailingComma: true }),
  ).data;
  if (!settings || errors.length > 0) throw refusal(`${path} cannot be read as settings.`);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return Object.entries(HOOK_EVENTS)
    .flatMap(([event, moment]) => editsFor(event, moment, settings.hooks[event] ?? []))
    .reduce(
      (text, [at, value]) => applyEdits(text, modify(text, at, value, { formattingOptions })),
      before,
    );
}
