import type { JsonObject } from '../domain/base/json.js';
import type { Row } from '../domain/ports/records-api.js';
import type * as z from 'zod';
import type { CATALOG } from '../domain/catalog.js';
import type { Answer, ValueOf } from '../domain/core/call/answer.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import type { DryRun, Preview } from '../domain/core/call/preview.js';
import type { CallOptions } from '../domain/core/pipeline/open-call.js';

export type BuiltInOperation = (typeof CATALOG)[number];

export type Named<Operations, Name> = Extract<Operations, { name: Name }>;

/** The index signature refuses stray keys, and must let a gate's own arguments through. */
type NoInput<Op extends Operation> = Op['gate'] extends undefined
  ? { [key: string]: undefined }
  : { [key: string]: boolean | string | undefined };

type OwnInput<Op extends Operation> = keyof Op['input'] extends never
  ? NoInput<Op>
  : z.input<z.ZodObject<Op['input']>>;

/** The arguments with which an operation really runs. */
export type Applying<Op extends Operation> = OwnInput<Op> &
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

export type Held<Op extends Operation> = Op['gate'] extends 'confirm' ? Preview : DryRun;

export type Unconsenting<Op extends Operation> = Op['gate'] extends undefined
  ? never
  : OwnInput<Op> & (Op['gate'] extends 'confirm' ? { confirm?: false } : { dry_run?: true });

export interface Suppa<Operations extends Operation = BuiltInOperation> {
  /** Runs an operation. A failure is thrown as a `SuppaError`. */
  call(
    name: 'count_tasks',
    args: InputOf<Named<BuiltInOperation, 'count_tasks'>> & { group_by?: undefined },
    options?: CallOptions,
  ): Promise<Answer<{ count: number }>>;
  call(
    name: Extract<Operations['name'], 'create_record'>,
    args: InputOf<Named<BuiltInOperation, 'create_record'>> & { fields_json: JsonObject },
    options?: CallOptions,
  ): Promise<Answer<Row>>;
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
