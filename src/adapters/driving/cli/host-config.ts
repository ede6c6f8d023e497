import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { decode } from 'whatwg-encoding';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { JsonObject } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import { factsOf, type Host, type Launch } from './hosts.js';

export interface HostEdit {
  host: Host;
  name: string;
  path: string | undefined;
  launch: Launch;
  isDryRun: boolean;
}

/** What the entry has already. Fails for a file that an edit could damage. */
function presentEntry(
  text: string,
  path: string,
  [section = '', name = '']: string[],
): { env?: Record<string, unknown>; url?: unknown } {
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const entry = z
    .object({ env: z.record(z.string(), z.unknown()).optional(), url: z.unknown().optional() })
    .optional();
  const parsed = z
    .object({ [section]: z.object({ [name]: entry }).optional() })
    .optional()
    .safeParse(content);
  const [error] = errors;
  if (!error && parsed.success && !text.includes('\uFFFD'))
    return parsed.data?.[section]?.[name] ?? {};
  const cause = error
    ? `line ${text.slice(0, error.offset).split('\n').length} is not JSON (${printParseErrorCode(error.error)})`
    : 'it is not UTF-8 in the usual shape';
  throw invalidArgument(
    `${path} was left as it is: ${cause}.`,
    'Mend the file, and run this again.',
  );
}

async function read(path: string): Promise<string> {
  return existsSync(path) ? decode(await readFile(path), 'UTF-8') : '';
}

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, text);
}

const cannot =
  (verb: string, path: string) =>
  (error: unknown): never => {
    throw invalidArgument(
      `Cannot ${verb} ${path}: ${messageOf(error)}`,
      `Give --config a file that you may ${verb}.`,
    );
  };

/** Edits only the values that it sets, so that comments, layout and the user's own variables stay. */
export async function addToHost({
  host,
  name,
  launch,
  isDryRun,
  ...edit
}: HostEdit): Promise<JsonObject> {
  const { section, capsTools, path: usualPath } = factsOf(host);
  const path = resolve(edit.path ?? usualPath);
  const before = await read(path).catch(cannot('read', path));
  const { env: present = {}, url } = presentEntry(before, path, [section, name]);
  // A host would go on using the URL, and ignore a command beside it.
  if (url !== undefined)
    throw invalidArgument(
      `${path} was left as it is: its entry ${quote(name)} is a remote server.`,
      'Give another --name, or remove that entry.',
    );
  const env = {
    ...(capsTools && !('SUPPA_TOOLSETS' in present) && { SUPPA_TOOLSETS: 'compact' }),
    ...launch.env,
  };
  const own = {
    ...(section === 'servers' && { type: 'stdio' }),
    command: launch.command,
    args: launch.args,
  };
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const values = [
    ...Object.entries(own).map(([key, value]) => ({ at: [key], value })),
    ...Object.entries(env).map(([key, value]) => ({ at: ['env', key], value })),
  ];
  const after = values.reduce(
    (text, { at, value }) =>
      applyEdits(text, modify(text, [section, name, ...at], value, { formattingOptions })),
    before,
  );
  if (!isDryRun && after !== before) await write(path, after).catch(cannot('write', path));
  return {
    host,
    path,
    changed: after !== before,
    ...(isDryRun && { dry_run: true }),
    entry: { ...own, env },
  };
}
