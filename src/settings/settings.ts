import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SuppaError } from '../domain/base/errors.js';
import { quote } from '../domain/base/text/quote.js';
import { DEFAULT_ORIGIN } from '../domain/core/settings/origins.js';
import type { CoreSettings } from '../domain/core/settings/settings.js';
import type { Variables } from './environment.js';
import { VARIABLES, type Variable } from './variables.js';

/** Where oclif keeps plugins. The command sets it for itself. */
export const OCLIF_DATA_DIR = 'SUPPA_DATA_DIR';

type Values = { [Name in keyof typeof VARIABLES]: (typeof VARIABLES)[Name]['unset'] };

export interface Settings extends Values {
  /** The SUPPA_* variables that are set but mean nothing here. */
  unknown: string[];
}

function valueOf(
  name: string,
  { takes, schema, unset }: Variable<unknown>,
  given?: string,
): unknown {
  if (given === undefined) return unset;
  const parsed = schema().safeParse(given);
  if (parsed.success) return parsed.data;
  // A URL can hold a password.
  const isSecret = /KEY|TOKEN|SECRET|URL|ENDPOINT/.test(name);
  throw new SuppaError(
    'invalid_setting',
    `${name} is invalid${isSecret ? '' : `: ${quote(given)}`}.`,
    `Set ${name} to ${takes}.`,
  );
}

export function parseSettings(variables: Variables): Settings;
export function parseSettings(variables: Variables): object {
  const values = Object.entries(VARIABLES).map(
    ([name, variable]) => [name, valueOf(name, variable, variables[name])] as const,
  );
  const unknown = Object.keys(variables).filter(
    (name) => !(name in VARIABLES) && name !== OCLIF_DATA_DIR,
  );
  return { ...Object.fromEntries(values), unknown };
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
    deniedFields: settings.SUPPA_DENIED_FIELDS ?? [],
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
