import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { JsonObject } from '../../../domain/base/json.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import { quote } from '../../../domain/base/text/quote.js';
import { JSON_CONFIG } from './config-json.js';
import { TOML_CONFIG } from './config-toml.js';
import { HOST_FACTS, type Host, type Launch } from './hosts.js';

export interface HostEdit {
  host: Host;
  name: string;
  path: string | undefined;
  launch: Launch;
  isDryRun: boolean;
}

const FORMATS = { json: JSON_CONFIG, toml: TOML_CONFIG };

/** What the server needs to pass a company's proxy, and on Linux to reach the keychain. */
const NEEDED_VARIABLES = [
  'HTTPS_PROXY',
  'https_proxy',
  'NO_PROXY',
  'no_proxy',
  'NODE_EXTRA_CA_CERTS',
  ...(process.platform === 'linux' ? ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'] : []),
];

const entryShape = z.object({
  env: z.record(z.string(), z.unknown()).optional(),
  env_vars: z.array(z.string().or(z.record(z.string(), z.string()))).optional(),
  url: z.unknown().optional(),
  httpUrl: z.unknown().optional(),
});
type Entry = z.infer<typeof entryShape>;

function presentEntry(content: unknown, section: string, name: string): Entry {
  const parsed = z
    .object({ [section]: z.object({ [name]: entryShape.optional() }).optional() })
    .optional()
    .safeParse(content);
  if (!parsed.success) throw new Error(`its ${section} is not in the usual shape`);
  return parsed.data?.[section]?.[name] ?? {};
}

function orLeftAlone<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw invalidArgument(
      `${path} was left as it is: ${messageOf(error)}.`,
      'Mend the file, and run this again.',
    );
  }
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
  const { section, format, passesVariablesIn, usualPath } = HOST_FACTS[host];
  const path = resolve(edit.path ?? usualPath());
  const bytes = existsSync(path)
    ? await readFile(path).catch(cannot('read', path))
    : new Uint8Array();
  const before = decodeText(bytes, path);
  const present = orLeftAlone(path, () =>
    presentEntry(FORMATS[format].parse(before), section, name),
  );
  // A host would go on using the URL, and ignore a command beside it.
  if ((present.url ?? present.httpUrl) !== undefined)
    throw invalidArgument(
      `${path} was left as it is: its entry ${quote(name)} is a remote server.`,
      'Give another --name, or remove that entry.',
    );
  const passed =
    passesVariablesIn === 'env' ? NEEDED_VARIABLES.filter((one) => !present.env?.[one]) : [];
  const env = { ...Object.fromEntries(passed.map((one) => [one, `$${one}`])), ...launch.env };
  const own = {
    ...(section === 'servers' && { type: 'stdio' }),
    command: launch.command,
    args: launch.args,
    ...(passesVariablesIn === 'env_vars' && {
      env_vars: [...new Set([...(present.env_vars ?? []), ...NEEDED_VARIABLES])],
    }),
  };
  const values = [
    ...Object.entries(own).map(([key, value]) => ({ at: [key], value })),
    ...Object.entries(env).map(([key, value]) => ({ at: ['env', key], value })),
  ];
  const after = orLeftAlone(path, () =>
    FORMATS[format].withValues(before, [section, name], values),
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
