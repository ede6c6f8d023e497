import type * as z from 'zod';
import { createContainer } from '../container/container.js';
import { TOKENS, type Ports } from '../container/tokens.js';
import { CATALOG } from '../domain/catalog.js';
import type { Answer, ValueOf } from '../domain/core/operation/answer.js';
import type { DryRun, Preview } from '../domain/core/operation/confirm-gate.js';
import type { Operation } from '../domain/core/operation/define-operation.js';
import type { CallOptions } from '../domain/core/operation/open-call.js';
import { DEFAULT_ORIGIN, originOf } from '../domain/core/session/origins.js';
import { ourVariables, withoutKeys, type Variables } from '../settings/environment.js';
import { parseSettings } from '../settings/settings.js';

export type BuiltInOperation = (typeof CATALOG)[number];

type Named<Operations, Name> = Extract<Operations, { name: Name }>;

type OwnInput<Op extends Operation> = keyof Op['input'] extends never
  ? { [key: string]: undefined }
  : z.input<z.ZodObject<Op['input']>>;

/** The arguments with which an operation really runs. */
type Applying<Op extends Operation> = OwnInput<Op> &
  (Op['gate'] extends 'confirm'
    ? { confirm: true; preview_id?: string }
    : Op['gate'] extends 'dry_run'
      ? { dry_run: false }
      : unknown);

export type InputOf<Op extends Operation> = OwnInput<Op> &
  (Op['gate'] extends 'confirm'
    ? { confirm?: boolean; preview_id?: string }
    : Op['gate'] extends 'dry_run'
      ? { dry_run?: boolean }
      : unknown);

export type ResultOf<Op> =
  Op extends Operation<string, z.ZodRawShape, infer Result> ? ValueOf<Result> : never;

type Held<Op extends Operation> = Op['gate'] extends 'confirm' ? Preview : DryRun;

type Unconsenting<Op extends Operation> = Op['gate'] extends undefined
  ? never
  : OwnInput<Op> & (Op['gate'] extends 'confirm' ? { confirm?: false } : { dry_run?: true });

export interface Suppa<Operations extends Operation = BuiltInOperation> {
  /** Runs an operation. A failure is thrown as a `SuppaError`. */
  call(
    name: 'count_tasks',
    args: InputOf<Named<BuiltInOperation, 'count_tasks'>> & { group_by?: undefined },
    options?: CallOptions,
  ): Promise<Answer<{ count: number }>>;
  call<Name extends Operations['name']>(
    name: Name,
    args: Applying<Named<Operations, Name>>,
    options?: CallOptions,
  ): Promise<Answer<ResultOf<Named<Operations, Name>>>>;
  call<Name extends Operations['name']>(
    name: Name,
    args: Unconsenting<Named<Operations, Name>>,
    options?: CallOptions,
  ): Promise<Answer<Held<Named<Operations, Name>>>>;
  call<Name extends Operations['name']>(
    name: Name,
    args: InputOf<Named<Operations, Name>>,
    options?: CallOptions,
  ): Promise<Answer<ResultOf<Named<Operations, Name>> | Held<Named<Operations, Name>>>>;
  operations: readonly Operations[];
}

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
