import { delimiter } from 'node:path';
import * as z from 'zod';
import { readDecimal } from '../domain/base/text/numbers.js';
import { readPaste } from '../domain/core/session/pasted-tokens.js';
import { originOf } from '../domain/core/settings/origins.js';
import { MODES, VERBS, type FieldName, type Verb } from '../domain/core/settings/policy.js';
import { LOG_LEVELS } from '../domain/ports/logger.js';

export interface Variable<Value> {
  /** What the variable takes: it serves both the error and the manual. */
  takes: string;
  /** Made only for a variable that is set, since making them all would slow every start. */
  schema: () => z.ZodType<Value>;
  unset: Value;
}

const withDefault = <Value>(
  unset: NoInfer<Value>,
  takes: string,
  schema: () => z.ZodType<Value>,
): Variable<Value> => ({ takes, schema, unset });

const optional = <Value>(
  takes: string,
  schema: () => z.ZodType<Value>,
): Variable<Value | undefined> => ({ takes, schema, unset: undefined });

const number = (least: number, most: number): z.ZodType<number, string> =>
  z.string().transform(readDecimal).pipe(z.number().min(least).max(most));

const whole = (least: number, most = 1e9): z.ZodType<number, string> =>
  number(least, most).refine(Number.isInteger);

const oneOf = <const Word extends string>(words: readonly Word[]): z.ZodType<Word, string> =>
  z.string().toLowerCase().pipe(z.enum(words));

const text = (): z.ZodString => z.string();
const yesOrNo = (): z.ZodType<boolean, string> => z.stringbool();
const languageCode = (): z.ZodString =>
  z
    .string()
    .toLowerCase()
    .regex(/^[a-z]{2}$/);
const origin = (): z.ZodType<string, string> => z.string().transform(originOf).pipe(z.string());

const pasted = (
  pick: (paste: ReturnType<typeof readPaste>) => string | undefined,
): z.ZodType<string, string> => z.string().transform(readPaste).transform(pick).pipe(z.string());
const token = (): z.ZodType<string, string> => pasted(({ accessToken }) => accessToken);
// A token with no name is read as an access token.
const refreshToken = (): z.ZodType<string, string> =>
  pasted((paste) => paste.refreshToken ?? paste.accessToken);

const list = <Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> =>
  z
    .string()
    .transform((typed) => typed.split(/[\s,;]+/).filter(Boolean))
    .pipe(z.array(item).min(1));

// A name that can match nothing, such as one in quotes, would silently protect nothing.
const entities = (): z.ZodType<string[], string> => list(z.string().regex(/^[\p{L}\p{N}_]+$/u));
const tenants = (): z.ZodType<string[], string> =>
  list(z.string().regex(/^[\p{L}\p{N}_.:/[\]-]+$/u));

const grant = (): z.ZodType<{ entity: string; verb?: Verb | undefined }, string> =>
  z
    .string()
    .transform(
      (typed): unknown => /^(?<entity>[\p{L}\p{N}_]+)(\.(?<verb>\w+))?$/u.exec(typed)?.groups,
    )
    .pipe(z.object({ entity: z.string(), verb: oneOf(VERBS).optional() }));

const fieldName = (): z.ZodType<FieldName, string> =>
  z
    .string()
    .transform(
      (typed): unknown =>
        /^(?<entity>[\p{L}\p{N}_]+)\.(customFields\.)?(?<field>[\p{L}\p{N}_]+)$/u.exec(typed)
          ?.groups,
    )
    .pipe(z.object({ entity: z.string(), field: z.string() }));

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en-US', { timeZone }));
  } catch {
    return false;
  }
}

export const VARIABLES = {
  SUPPA_BASE_URL: optional("the tenant's https address (http on loopback only)", origin),
  SUPPA_API_KEY: optional(
    "a person's token or an integrator key for that tenant, on one line",
    token,
  ),
  SUPPA_REFRESH_TOKEN: optional('a refresh token for that tenant, on one line', refreshToken),
  SUPPA_CREDENTIAL_STORE: withDefault(
    'keychain',
    'keychain, or file on a machine that has none',
    () => oneOf(['keychain', 'file']),
  ),
  SUPPA_MCP_HOME: optional('a folder for what is stored (unset: ~/.suppa-mcp)', text),
  SUPPA_MCP_LOGIN_PORT: withDefault(8080, 'the port of the sign-in page, or 0 for any', () =>
    whole(0, 65_535),
  ),
  SUPPA_GOOGLE_CLIENT_ID: optional(
    "the id of the Google client behind the sign-in button (unset: Suppa's own)",
    () => z.string().regex(/^[\w.-]{1,200}$/),
  ),
  SUPPA_MCP_LOGIN_TIMEOUT: withDefault(
    600,
    'seconds for which a sign-in link works, up to 3600',
    () => number(0.01, 3600),
  ),
  SUPPA_MCP_NO_BROWSER: withDefault(false, '1 to only show the sign-in link, or 0', yesOrNo),
  SUPPA_MCP_NO_UPDATE_CHECK: withDefault(
    false,
    '1 to never ask the package registry, or 0',
    yesOrNo,
  ),
  SUPPA_LANG: withDefault('en', 'a two-letter language code, such as en or uk', languageCode),
  SUPPA_LANGS: optional(
    "the languages of new titles, such as en,uk (unset: those of the tenant's entities)",
    () => list(languageCode()),
  ),
  SUPPA_TZ: withDefault(
    'Europe/Kyiv',
    'the IANA name of the zone whose days count, such as Europe/Kyiv',
    () => z.string().refine(isTimeZone),
  ),
  SUPPA_MODE: withDefault(
    'admin',
    'readonly, readwrite (data, but no schema, forms or automations) or admin',
    () => oneOf(MODES),
  ),
  SUPPA_ENABLE_DELETE: withDefault(true, 'true, or false to forbid deletes', yesOrNo),
  SUPPA_ALLOWED_ENTITIES: optional(
    'the only entities that may be seen, separated by commas',
    entities,
  ),
  SUPPA_DENIED_ENTITIES: optional('entities that may not be seen, separated by commas', entities),
  SUPPA_DENIED_FIELDS: optional(
    'fields that may not be seen: Employees.salary,Companies.taxId',
    () => list(fieldName()),
  ),
  SUPPA_WRITABLE_ENTITIES: optional(
    'the only entities that may be written, each perhaps with .create, .update or .delete: Tasks,Deals.create',
    () => list(grant()),
  ),
  SUPPA_ALLOWED_TENANTS: optional(
    'the only tenants that may be reached: aliases or hosts, separated by commas',
    tenants,
  ),
  SUPPA_READONLY_TENANTS: optional(
    'tenants that may not be written: aliases or hosts, separated by commas',
    tenants,
  ),
  SUPPA_CONFIRM: withDefault(
    'argument',
    'argument, or person to have a person approve every write',
    () => oneOf(['argument', 'person']),
  ),
  SUPPA_CONFIRM_TIMEOUT: withDefault(
    300,
    'seconds that a person has to answer over MCP, up to 3600',
    () => number(0.01, 3600),
  ),
  SUPPA_CALL_SECONDS: withDefault(
    45,
    'seconds after which an MCP call answers with a job and goes on, up to 3600; 0 waits',
    () => number(0, 3600),
  ),
  SUPPA_MAX_BATCH_WRITES: withDefault(
    1000,
    'the most rows that one call may change or delete, from 1',
    () => whole(1),
  ),
  SUPPA_PARALLEL_WRITES: withDefault(
    8,
    'the writes of one batch that run side by side, from 1 to 8',
    () => whole(1, 8),
  ),
  SUPPA_JOURNAL: withDefault(
    true,
    'true, or false to keep no old values and do without undo',
    yesOrNo,
  ),
  SUPPA_AUDIT_LOG: optional(
    'a file for the audit log, or off (unset: audit.jsonl in SUPPA_MCP_HOME)',
    text,
  ),
  SUPPA_TOOLSETS: withDefault(
    ['daily'],
    'daily, all, compact, or toolsets separated by commas',
    () => list(z.string().toLowerCase()),
  ),
  SUPPA_ENTITY_TOOLS: optional(
    'entities that get typed tools of their own, separated by commas',
    () => list(z.string().regex(/^\w{1,45}$/)),
  ),
  SUPPA_HTTP_ALLOWED_HOSTS: optional(
    'host names by which a --http server is reached, beside loopback, separated by commas',
    () =>
      list(
        z
          .string()
          .toLowerCase()
          .regex(/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/),
      ),
  ),
  SUPPA_HTTP_RATE: withDefault(
    600,
    'requests a minute that --http takes from one caller, from 1',
    () => whole(1),
  ),
  SUPPA_PUBLIC_URL: optional(
    'the https address of an --oauth server, with no path (http on loopback only)',
    () =>
      z
        .string()
        // Sign-in has routes of its own at the root, so a server cannot live under a path.
        .regex(/^https?:\/\/[^/?#]+(\/(mcp\/?)?)?$/i)
        .transform(originOf)
        .pipe(z.string()),
  ),
  SUPPA_HTTP_SECRET: optional(
    '32 or more random characters that all replicas share, to sign and encrypt with',
    () => z.string().min(32),
  ),
  SUPPA_HTTP_OLD_SECRET: optional(
    'the secret that SUPPA_HTTP_SECRET replaces, until every replica has started with both',
    () => z.string().min(32),
  ),
  SUPPA_REDIS_URL: optional(
    'the redis:// or rediss:// address where replicas of an --oauth server keep their state',
    () => z.url({ protocol: /^rediss?$/ }),
  ),
  SUPPA_OAUTH_CLIENT_DOCUMENTS: withDefault(
    true,
    '1 to let a host name itself by its metadata document, or 0 to have it register',
    yesOrNo,
  ),
  SUPPA_OAUTH_ALLOW_LOOPBACK: withDefault(
    false,
    "1 to fetch a client's metadata from loopback too, for tests, or 0",
    yesOrNo,
  ),
  SUPPA_TRUSTED_ENDPOINTS: optional(
    'the https URLs to which `suppa connect` may send your token, separated by commas',
    () => list(z.string().refine((url) => url.includes('://') && originOf(url) !== undefined)),
  ),
  SUPPA_MCP_NO_SELFTEST: optional('1 to skip the self-check of an install', text),
  SUPPA_MCP_NO_CACHE_REPAIR: optional('1 to leave a broken npx download in place', text),
  SUPPA_FILE_ROOTS: optional(
    'the folders that MCP tools may read and write, separated by commas or as in PATH',
    () =>
      z.string().transform((folders) =>
        folders
          .split(new RegExp(`[,;${delimiter}]`))
          .map((folder) => folder.trim())
          .filter(Boolean),
      ),
  ),
  SUPPA_V1_BASE_URL: optional('the https address of a Suppa 1.0 tenant to migrate from', origin),
  SUPPA_V1_API_KEY: optional('the key of that 1.0 tenant, on one line', token),
  SUPPA_V1_ACCESS_TOKEN: optional(
    "a person's token for it, which wins over the key, on one line",
    token,
  ),
  SUPPA_DOCS_DIR: optional('a folder of your own Markdown for search_docs', text),
  SUPPA_MAX_RECORDS: optional(
    'the most rows in one answer, from 1 (unset: 500 over MCP, no limit elsewhere)',
    () => whole(1),
  ),
  SUPPA_MAX_RESULT_CHARS: withDefault(
    40_000,
    'the most characters in one MCP answer, from 1000. One outside ASCII counts as two',
    () => whole(1000),
  ),
  SUPPA_SCHEMA_TTL: withDefault(300, 'seconds for which a schema is cached', () => number(0, 1e9)),
  SUPPA_HTTP_TIMEOUT: withDefault(60, 'seconds for one request, above 0', () =>
    number(0.01, 86_400),
  ),
  SUPPA_RETRY_COUNT: withDefault(3, 'retries of one request, from 0 to 10', () => whole(0, 10)),
  SUPPA_LOG_LEVEL: withDefault('warn', `one of ${LOG_LEVELS.join(', ')}`, () => oneOf(LOG_LEVELS)),
  SUPPA_LOG_FILE: optional('a file for the log, instead of stderr', text),
  SUPPA_MCP_DEBUG: withDefault(false, '1 to log each request, or 0', yesOrNo),
};
