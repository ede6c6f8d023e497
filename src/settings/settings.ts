import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import * as z from 'zod';
import { SuppaError } from '../domain/base/errors.js';
import { readDecimal } from '../domain/base/text/numbers.js';
import { quote } from '../domain/base/text/quote.js';
import { MODES, VERBS } from '../domain/core/policy/policy.js';
import { DEFAULT_ORIGIN, originOf } from '../domain/core/session/origins.js';
import { readPaste } from '../domain/core/session/pasted-tokens.js';
import type { CoreSettings } from '../domain/core/settings.js';
import { LOG_LEVELS } from '../domain/ports/logger.js';
import type { Variables } from './environment.js';

const number = (least: number, most: number): z.ZodType<number, string> =>
  z.string().transform(readDecimal).pipe(z.number().min(least).max(most));

const whole = (least: number, most = 1e9): z.ZodType<number, string> =>
  number(least, most).refine(Number.isInteger);

const oneOf = <const Word extends string>(words: readonly Word[]): z.ZodType<Word, string> =>
  z.string().toLowerCase().pipe(z.enum(words));

const origin = z.string().transform(originOf).pipe(z.string()).optional();
const paste = z.string().transform(readPaste);
const token = paste
  .transform((found) => found.accessToken)
  .pipe(z.string())
  .optional();
// A token with no name is read as an access token.
const refreshToken = paste
  .transform((found) => found.refreshToken ?? found.accessToken)
  .pipe(z.string())
  .optional();

const list = <Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> =>
  z
    .string()
    .transform((text) => text.split(/[\s,;]+/).filter(Boolean))
    .pipe(z.array(item).min(1));

// A name that can match nothing, such as one in quotes, would silently protect nothing.
const entities = list(z.string().regex(/^[\p{L}\p{N}_]+$/u)).optional();
const tenants = list(z.string().regex(/^[\p{L}\p{N}_.:/[\]-]+$/u)).optional();

const grant = z
  .string()
  .transform((text): unknown => /^(?<entity>[\p{L}\p{N}_]+)(\.(?<verb>\w+))?$/u.exec(text)?.groups)
  .pipe(z.object({ entity: z.string(), verb: oneOf(VERBS).optional() }));

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en-US', { timeZone }));
  } catch {
    return false;
  }
}

/** Each description is what the variable takes: it serves both the error and the manual. */
export const VARIABLES = z.object({
  SUPPA_BASE_URL: origin.describe("the tenant's https address (http on loopback only)"),
  SUPPA_API_KEY: token.describe(
    "a person's token or an integrator key for that tenant, on one line",
  ),
  SUPPA_REFRESH_TOKEN: refreshToken.describe('a refresh token for that tenant, on one line'),
  SUPPA_CREDENTIAL_STORE: oneOf(['keychain', 'file'])
    .default('keychain')
    .describe('keychain, or file on a machine that has none'),
  SUPPA_MCP_HOME: z
    .string()
    .optional()
    .describe('a folder for what is stored (unset: ~/.suppa-mcp)'),
  SUPPA_MCP_LOGIN_PORT: whole(0, 65_535)
    .default(8080)
    .describe('the port of the sign-in page, or 0 for any'),
  SUPPA_GOOGLE_CLIENT_ID: z
    .string()
    .regex(/^[\w.-]{1,200}$/)
    .optional()
    .describe("the id of the Google client behind the sign-in button (unset: Suppa's own)"),
  SUPPA_MCP_LOGIN_TIMEOUT: number(0.01, 3600)
    .default(600)
    .describe('seconds for which a sign-in link works, up to 3600'),
  SUPPA_MCP_NO_BROWSER: z
    .stringbool()
    .default(false)
    .describe('1 to only show the sign-in link, or 0'),
  SUPPA_MCP_NO_UPDATE_CHECK: z
    .stringbool()
    .default(false)
    .describe('1 to never ask the package registry, or 0'),
  SUPPA_LANG: z
    .string()
    .toLowerCase()
    .regex(/^[a-z]{2}$/)
    .default('en')
    .describe('a two-letter language code, such as en or uk'),
  SUPPA_LANGS: z
    .string()
    .toLowerCase()
    .transform((codes) => codes.split(/[\s,;]+/).filter(Boolean))
    .pipe(z.array(z.string().regex(/^[a-z]{2}$/)).min(1))
    .optional()
    .describe("the languages of new titles, such as en,uk (unset: those of the tenant's entities)"),
  SUPPA_TZ: z
    .string()
    .refine(isTimeZone)
    .default('Europe/Kyiv')
    .describe('the IANA name of the zone whose days count, such as Europe/Kyiv'),
  SUPPA_MODE: oneOf(MODES)
    .default('admin')
    .describe('readonly, readwrite (data, but no schema, forms or automations) or admin'),
  SUPPA_ENABLE_DELETE: z.stringbool().default(true).describe('true, or false to forbid deletes'),
  SUPPA_ALLOWED_ENTITIES: entities.describe(
    'the only entities that may be seen, separated by commas',
  ),
  SUPPA_DENIED_ENTITIES: entities.describe('entities that may not be seen, separated by commas'),
  SUPPA_WRITABLE_ENTITIES: list(grant)
    .optional()
    .describe(
      'the only entities that may be written, each perhaps with .create, .update or .delete: Tasks,Deals.create',
    ),
  SUPPA_ALLOWED_TENANTS: tenants.describe(
    'the only tenants that may be reached: aliases or hosts, separated by commas',
  ),
  SUPPA_READONLY_TENANTS: tenants.describe(
    'tenants that may not be written: aliases or hosts, separated by commas',
  ),
  SUPPA_CONFIRM: oneOf(['argument', 'person'])
    .default('argument')
    .describe('argument, or person to have a person approve every write'),
  SUPPA_CONFIRM_TIMEOUT: number(0.01, 3600)
    .default(300)
    .describe('seconds that a person has to answer over MCP, up to 3600'),
  SUPPA_MAX_BATCH_WRITES: whole(1)
    .default(1000)
    .describe('the most rows that one call may change or delete, from 1'),
  SUPPA_PARALLEL_WRITES: whole(1, 8)
    .default(8)
    .describe('the writes of one batch that run side by side, from 1 to 8'),
  SUPPA_JOURNAL: z
    .stringbool()
    .default(true)
    .describe('true, or false to keep no old values and do without undo'),
  SUPPA_AUDIT_LOG: z
    .string()
    .optional()
    .describe('a file for the audit log, or off (unset: audit.jsonl in SUPPA_MCP_HOME)'),
  SUPPA_TOOLSETS: list(z.string().toLowerCase())
    .default(['daily'])
    .describe('daily, all, compact, or toolsets separated by commas'),
  SUPPA_ENTITY_TOOLS: list(z.string().regex(/^\w{1,45}$/))
    .optional()
    .describe('entities that get typed tools of their own, separated by commas'),
  SUPPA_HTTP_ALLOWED_HOSTS: list(
    z
      .string()
      .toLowerCase()
      .regex(/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/),
  )
    .optional()
    .describe(
      'host names by which a --http server is reached, beside loopback, separated by commas',
    ),
  SUPPA_HTTP_RATE: whole(1)
    .default(600)
    .describe('requests a minute that --http takes from one caller, from 1'),
  SUPPA_PUBLIC_URL: z
    .string()
    // Sign-in has routes of its own at the root, so a server cannot live under a path.
    .regex(/^https?:\/\/[^/?#]+(\/(mcp\/?)?)?$/i)
    .transform(originOf)
    .pipe(z.string())
    .optional()
    .describe('the https address of an --oauth server, with no path (http on loopback only)'),
  SUPPA_HTTP_SECRET: z
    .string()
    .min(32)
    .optional()
    .describe('32 or more random characters that all replicas share, to sign and encrypt with'),
  SUPPA_REDIS_URL: z
    .url({ protocol: /^rediss?$/ })
    .optional()
    .describe(
      'the redis:// or rediss:// address where replicas of an --oauth server keep their state',
    ),
  SUPPA_OAUTH_ALLOW_LOOPBACK: z
    .stringbool()
    .default(false)
    .describe("1 to fetch a client's metadata from loopback too, for tests, or 0"),
  SUPPA_TRUSTED_ENDPOINTS: list(
    z.string().refine((url) => url.includes('://') && originOf(url) !== undefined),
  )
    .optional()
    .describe('the https URLs to which `suppa connect` may send your token, separated by commas'),
  SUPPA_MCP_NO_SELFTEST: z.string().optional().describe('1 to skip the self-check of an install'),
  SUPPA_MCP_NO_CACHE_REPAIR: z
    .string()
    .optional()
    .describe('1 to leave a broken npx download in place'),
  SUPPA_FILE_ROOTS: z
    .string()
    .transform((folders) =>
      folders
        .split(new RegExp(`[,;${delimiter}]`))
        .map((folder) => folder.trim())
        .filter(Boolean),
    )
    .optional()
    .describe('the folders that MCP tools may read and write, separated by commas or as in PATH'),
  SUPPA_V1_BASE_URL: origin.describe('the https address of a Suppa 1.0 tenant to migrate from'),
  SUPPA_V1_API_KEY: token.describe('the key of that 1.0 tenant, on one line'),
  SUPPA_V1_ACCESS_TOKEN: token.describe(
    "a person's token for it, which wins over the key, on one line",
  ),
  SUPPA_DOCS_DIR: z.string().optional().describe('a folder of your own Markdown for search_docs'),
  SUPPA_MAX_RECORDS: whole(1)
    .optional()
    .describe('the most rows in one answer, from 1 (unset: 500 over MCP, no limit elsewhere)'),
  SUPPA_MAX_RESULT_CHARS: whole(1000)
    .default(40_000)
    .describe('the most characters in one MCP answer, from 1000. One outside ASCII counts as two'),
  SUPPA_SCHEMA_TTL: number(0, 1e9).default(300).describe('seconds for which a schema is cached'),
  SUPPA_HTTP_TIMEOUT: number(0.01, 86_400).default(60).describe('seconds for one request, above 0'),
  SUPPA_RETRY_COUNT: whole(0, 10).default(3).describe('retries of one request, from 0 to 10'),
  SUPPA_LOG_LEVEL: oneOf(LOG_LEVELS)
    .default('warn')
    .describe(`one of ${LOG_LEVELS.join(', ')}`),
  SUPPA_LOG_FILE: z.string().optional().describe('a file for the log, instead of stderr'),
  SUPPA_MCP_DEBUG: z.stringbool().default(false).describe('1 to log each request, or 0'),
});

/** Where oclif keeps plugins. The command sets it for itself. */
export const OCLIF_DATA_DIR = 'SUPPA_DATA_DIR';

type Values = z.output<typeof VARIABLES>;

export interface Settings extends Values {
  /** The SUPPA_* variables that are set but mean nothing here. */
  unknown: string[];
}

function invalidSetting(name: keyof Values, value: string | undefined): SuppaError {
  // A URL can hold a password.
  const isSecret = /KEY|TOKEN|SECRET|URL|ENDPOINT/.test(name);
  return new SuppaError(
    'invalid_setting',
    `${name} is invalid${isSecret ? '' : `: ${quote(value)}`}.`,
    `Set ${name} to ${VARIABLES.shape[name].description ?? 'a valid value'}.`,
  );
}

export function parseSettings(variables: Variables): Settings {
  const parsed = VARIABLES.safeParse(variables);
  const unknown = Object.keys(variables).filter(
    (name) => !(name in VARIABLES.shape) && name !== OCLIF_DATA_DIR,
  );
  if (parsed.success) return { ...parsed.data, unknown };
  const name = VARIABLES.keyof().parse(parsed.error.issues[0]?.path[0]);
  throw invalidSetting(name, variables[name]);
}

export function coreSettings(settings: Settings): CoreSettings {
  const hasKey = (settings.SUPPA_API_KEY ?? settings.SUPPA_REFRESH_TOKEN) !== undefined;
  return {
    baseUrl: settings.SUPPA_BASE_URL,
    keyOrigin: hasKey ? (settings.SUPPA_BASE_URL ?? DEFAULT_ORIGIN) : undefined,
    language: settings.SUPPA_LANG,
    titleLanguages: settings.SUPPA_LANGS,
    timeZone: settings.SUPPA_TZ,
    schemaTtlSeconds: settings.SUPPA_SCHEMA_TTL,
    parallelWrites: settings.SUPPA_PARALLEL_WRITES,
    mode: settings.SUPPA_MODE,
    enableDelete: settings.SUPPA_ENABLE_DELETE,
    allowedEntities: settings.SUPPA_ALLOWED_ENTITIES,
    deniedEntities: settings.SUPPA_DENIED_ENTITIES ?? [],
    writableEntities: settings.SUPPA_WRITABLE_ENTITIES,
    // The 1.0 tenant has a setting of its own, and is only ever read.
    allowedTenants: settings.SUPPA_ALLOWED_TENANTS?.concat(settings.SUPPA_V1_BASE_URL ?? []),
    readonlyTenants: settings.SUPPA_READONLY_TENANTS ?? [],
    confirm: settings.SUPPA_CONFIRM,
    maxBatchWrites: settings.SUPPA_MAX_BATCH_WRITES,
  };
}

/** A host's configuration passes through no shell that would expand the tilde. */
const fullPath = (path: string): string => resolve(path.replace(/^~(?=$|[\\/])/, homedir));

export const homeFolder = (settings: Pick<Settings, 'SUPPA_MCP_HOME'>): string =>
  fullPath(settings.SUPPA_MCP_HOME ?? '~/.suppa-mcp');

export function auditPath(settings: Settings): string | undefined {
  const path = settings.SUPPA_AUDIT_LOG ?? join(homeFolder(settings), 'audit.jsonl');
  return /^(off|false|no|0)$/i.test(path) ? undefined : fullPath(path);
}
