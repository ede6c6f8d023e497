import { createContainer } from '../container/container.js';
import { TOKENS, type Ports } from '../container/tokens.js';
import { CATALOG } from '../domain/catalog.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import type { CallOptions } from '../domain/core/pipeline/open-call.js';
import { DEFAULT_ORIGIN, originOf } from '../domain/core/settings/origins.js';
import { ourVariables, withoutKeys, type Variables } from '../settings/environment.js';
import { parseSettings } from '../settings/settings.js';
import type { BuiltInOperation, Suppa } from './library-calls.js';
import type { TypedSuppa } from './library-records.js';
import type { TenantSchema } from './library-schema.js';

export interface SuppaOptions<Extra extends Operation = never> {
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  /** The SUPPA_* settings. `process.env` by default; no `.env` file is read. */
  env?: Variables | undefined;
  /** Replacements for the built-in adapters. */
  ports?: Partial<Ports> | undefined;
  /** Operations of your own, which pass through the same pipeline. */
  operations?: readonly Extra[] | undefined;
}

function variablesOf({ baseUrl, apiKey, env = process.env }: SuppaOptions<Operation>): Variables {
  const variables = ourVariables(env);
  // The environment's key belongs to the environment's tenant.
  const isSameTenant =
    baseUrl === undefined ||
    originOf(baseUrl) === originOf(variables.SUPPA_BASE_URL ?? DEFAULT_ORIGIN);
  return {
    ...(isSameTenant && apiKey === undefined ? variables : withoutKeys(variables)),
    SUPPA_BASE_URL: baseUrl ?? variables.SUPPA_BASE_URL,
    ...(apiKey !== undefined && { SUPPA_API_KEY: apiKey }),
  };
}

export function createSuppa<Extra extends Operation = never>(
  options?: SuppaOptions<Extra>,
): Suppa<BuiltInOperation | Extra>;
export function createSuppa<Schema extends TenantSchema, Extra extends Operation = never>(
  options?: SuppaOptions<Extra>,
): TypedSuppa<Schema, Extra>;
// eslint-disable-next-line @typescript-eslint/unified-signatures -- a call takes the first overload, and `ReturnType` the last
export function createSuppa<Extra extends Operation = never>(
  options?: SuppaOptions<Extra>,
): Suppa<BuiltInOperation | Extra>;
export function createSuppa(options: SuppaOptions<Operation> = {}): {
  call(name: string, args: never, options?: CallOptions): Promise<unknown>;
  operations: readonly Operation[];
} {
  const operations: Operation[] = [...CATALOG, ...(options.operations ?? [])];
  const twice = operations.find(
    ({ name }, at) => operations.findIndex((other) => other.name === name) < at,
  );
  if (twice) throw new TypeError(`Two operations are named ${twice.name}.`);

  const settings = parseSettings(variablesOf(options));
  const core = createContainer(settings, { ports: options.ports, operations }).get(TOKENS.core);
  return {
    operations,
    call: (name: string, args: Record<string, unknown> | undefined, callOptions?: CallOptions) =>
      core.call(name, args ?? {}, { maxRecords: settings.SUPPA_MAX_RECORDS, ...callOptions }),
  };
}
