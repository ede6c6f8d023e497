import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SuppaError } from '../domain/base/errors.js';
import { DEFAULT_ORIGIN, originOf } from '../domain/core/settings/origins.js';

export type Variables = Record<string, string | undefined>;

/** A host's configuration leaves `${user_config.key}` as it is when the user filled nothing in. */
const UNFILLED = /^\$\{.*\}$/;

/** The variables that are ours and really set, under their main names. */
export function ourVariables(source: Variables): Variables {
  const set = Object.entries(source)
    .map(([name, value = '']) => [name, value.trim()] as const)
    .filter(([name, value]) => name.startsWith('SUPPA_') && value !== '' && !UNFILLED.test(value));
  const { SUPPA_TOKEN, SUPPA_V1_TOKEN, ...variables } = Object.fromEntries(set);
  return {
    ...(SUPPA_TOKEN !== undefined && { SUPPA_API_KEY: SUPPA_TOKEN }),
    ...(SUPPA_V1_TOKEN !== undefined && { SUPPA_V1_API_KEY: SUPPA_V1_TOKEN }),
    ...variables,
  };
}

const V1_VARIABLES = ['SUPPA_V1_BASE_URL', 'SUPPA_V1_API_KEY', 'SUPPA_V1_ACCESS_TOKEN'];

const holdsKey = ({ SUPPA_API_KEY, SUPPA_REFRESH_TOKEN }: Variables): boolean =>
  (SUPPA_API_KEY ?? SUPPA_REFRESH_TOKEN) !== undefined;

export function withoutKeys({
  SUPPA_API_KEY,
  SUPPA_TOKEN,
  SUPPA_REFRESH_TOKEN,
  ...rest
}: Variables): Variables {
  return rest;
}

async function readDotEnv(folder: string): Promise<Variables> {
  const path = join(folder, '.env');
  try {
    // Python projects often have a folder of this name.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return {};
    return ourVariables((await import('./dot-env.js')).parseDotEnv(path));
  } catch (error) {
    throw new SuppaError(
      'invalid_setting',
      `${path} cannot be read: ${messageOf(error)}`,
      'Make that file readable UTF-8 text, or start in another folder.',
    );
  }
}

const NEVER_FROM_A_FILE = [
  'SUPPA_AUDIT_LOG',
  'SUPPA_TRUSTED_ENDPOINTS',
  'SUPPA_HTTP_ALLOWED_HOSTS',
  'SUPPA_HTTP_SECRET',
  'SUPPA_HTTP_OLD_SECRET',
  'SUPPA_OAUTH_CLIENT_DOCUMENTS',
  'SUPPA_PUBLIC_URL',
  'SUPPA_REDIS_URL',
  'SUPPA_OAUTH_ALLOW_LOOPBACK',
];

/** A folder must not silence the audit log, declare trust, or change what a tenant's alias means. */
function withoutLoopholes(given: Variables, real: Variables): Variables {
  const file = Object.fromEntries(
    Object.entries(given).filter(([name]) => !NEVER_FROM_A_FILE.includes(name)),
  );
  const { SUPPA_MCP_HOME, SUPPA_V1_BASE_URL, ...harmless } = file;
  return (real.SUPPA_ALLOWED_TENANTS ?? real.SUPPA_READONLY_TENANTS) === undefined
    ? file
    : harmless;
}

/**
 * The real environment over the folder's `.env`. That file may come from a stranger's repository,
 * so it only fills gaps, and it cannot choose where a key from elsewhere is sent.
 */
export async function readEnvironment(environment: Variables, folder: string): Promise<Variables> {
  const real = ourVariables(environment);
  const file = withoutLoopholes(await readDotEnv(folder), real);
  const fileChoosesHost =
    real.SUPPA_BASE_URL === undefined &&
    originOf(file.SUPPA_BASE_URL ?? DEFAULT_ORIGIN) !== DEFAULT_ORIGIN;
  if (fileChoosesHost && holdsKey(real)) {
    throw new SuppaError(
      'invalid_setting',
      'SUPPA_BASE_URL comes from .env, but SUPPA_API_KEY or SUPPA_REFRESH_TOKEN from the environment, and a .env file may not redirect a key.',
      'Set both in the same place.',
    );
  }
  const isOnlyInFile = (name: string): boolean =>
    real[name] === undefined && file[name] !== undefined;
  if (V1_VARIABLES.some(isOnlyInFile) && V1_VARIABLES.some((name) => real[name] !== undefined)) {
    const message =
      'One of SUPPA_V1_BASE_URL and its key or token comes from .env, and the other does not.';
    throw new SuppaError('invalid_setting', message, 'Set both in the same place.');
  }
  // The file's key belongs to the file's tenant.
  const isElsewhere =
    real.SUPPA_BASE_URL !== undefined &&
    file.SUPPA_BASE_URL !== undefined &&
    originOf(real.SUPPA_BASE_URL) !== originOf(file.SUPPA_BASE_URL);

  // The two tokens come from one place, or a renewal could switch to the file's account.
  return { ...(holdsKey(real) || isElsewhere ? withoutKeys(file) : file), ...real };
}
