import type { Json } from '../domain/base/json.js';
import type { Answer } from '../domain/core/call/answer.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import type { CallOptions } from '../domain/core/pipeline/open-call.js';
import type { ProjectionInput } from '../domain/platform/projection.js';
import type {
  Applying,
  BuiltInOperation,
  Held,
  InputOf,
  Named,
  ResultOf,
  Suppa,
  Unconsenting,
} from './library-calls.js';
import type {
  AskedRow,
  Checked,
  EntityName,
  FilterOf,
  NewValuesOf,
  RowOf,
  TenantSchema,
  ValuesOf,
} from './library-schema.js';

type Op<Name> = Named<BuiltInOperation, Name>;

/** The record operations whose answer does not depend on which fields are asked for. */
type Plain =
  | 'update_record'
  | 'update_records'
  | 'delete_record'
  | 'delete_records'
  | 'restore_record'
  | 'copy_record'
  | 'merge_records'
  | 'aggregate_records'
  | 'find_duplicates'
  | 'import_records'
  | 'export_records';

type RecordOperation = Plain | 'search_records' | 'get_record' | 'create_record';

/** The released arguments, with the tenant's names in place of any text. */
type Narrowed<
  S extends TenantSchema,
  Entity extends keyof S,
  Input,
  Own extends string = never,
> = Omit<Input, 'entity_name' | 'filters_json' | Own> &
  ('filters_json' extends keyof Input
    ? { filters_json?: FilterOf<S, Entity> | FilterOf<S, Entity>[] | undefined }
    : unknown);

type PlainArguments<S extends TenantSchema, Entity extends keyof S, Name, Input> = {
  entity_name: Entity;
} & NoInfer<
  Name extends 'update_record' | 'update_records'
    ? Narrowed<S, Entity, Input, 'fields_json'> & { fields_json: ValuesOf<S, Entity> }
    : Name extends 'copy_record'
      ? Narrowed<S, Entity, Input, 'fields_json'> & {
          [Key in keyof Input & 'fields_json']?: ValuesOf<S, Entity>;
        }
      : Narrowed<S, Entity, Input>
>;

/** A write answers with the title and the fields that it wrote. */
type WrittenRow<S extends TenantSchema, Entity extends keyof S> = { id: number } & Partial<
  RowOf<S, Entity, keyof S[Entity]['fields']>
>;

type PlainResult<S extends TenantSchema, Entity extends keyof S, Name> = Name extends
  'update_record' | 'copy_record'
  ? WrittenRow<S, Entity>
  : ResultOf<Op<Name>>;

type Asking = readonly string[] | { readonly [field: string]: boolean | Asking | ProjectionInput };

type ReadArguments<S extends TenantSchema, Entity extends keyof S, Name, Asked> = {
  entity_name: Entity;
  fields_json?: Asked & NoInfer<Checked<S, S[Entity]['fields'], Asked>>;
} & NoInfer<Narrowed<S, Entity, InputOf<Op<Name>>, 'fields_json'>>;

type CreateArguments<Entity, Values> = { entity_name: Entity; fields_json: NoInfer<Values> };

type Extras = { _url?: string; _labels?: Record<string, string>; _references?: Json };

interface RecordReads<S extends TenantSchema> {
  call<Entity extends EntityName<S>, const Asked extends Asking | undefined = undefined>(
    name: 'search_records',
    args: ReadArguments<S, Entity, 'search_records', Asked>,
    options?: CallOptions,
  ): Promise<Answer<AskedRow<S, Entity, Asked, S[Entity]['inList']>[]>>;
  call<Entity extends EntityName<S>, const Asked extends Asking | undefined = undefined>(
    name: 'get_record',
    args: ReadArguments<S, Entity, 'get_record', Asked>,
    options?: CallOptions,
  ): Promise<Answer<AskedRow<S, Entity, Asked, S[Entity]['inRecord']> & Extras>>;
}

interface RecordCalls<S extends TenantSchema> {
  call<Entity extends EntityName<S>>(
    name: 'create_record',
    args: CreateArguments<Entity, NewValuesOf<S, Entity>[]>,
    options?: CallOptions,
  ): Promise<Answer<WrittenRow<S, Entity>[]>>;
  call<Entity extends EntityName<S>>(
    name: 'create_record',
    args: CreateArguments<Entity, NewValuesOf<S, Entity>>,
    options?: CallOptions,
  ): Promise<Answer<WrittenRow<S, Entity>>>;
  call<Name extends Plain, Entity extends EntityName<S>>(
    name: Name,
    args: PlainArguments<S, Entity, Name, Applying<Op<Name>>>,
    options?: CallOptions,
  ): Promise<Answer<PlainResult<S, Entity, Name>>>;
  call<Name extends Plain, Entity extends EntityName<S>>(
    name: Name,
    args: PlainArguments<S, Entity, Name, Unconsenting<Op<Name>>>,
    options?: CallOptions,
  ): Promise<Answer<Held<Op<Name>>>>;
  call<Name extends Plain, Entity extends EntityName<S>>(
    name: Name,
    args: PlainArguments<S, Entity, Name, InputOf<Op<Name>>>,
    options?: CallOptions,
  ): Promise<Answer<PlainResult<S, Entity, Name> | Held<Op<Name>>>>;
}

/** What `createSuppa<Schema>()` gives. */
export type TypedSuppa<S extends TenantSchema, Extra extends Operation = never> = RecordReads<S> &
  RecordCalls<S> &
  Pick<Suppa<Exclude<BuiltInOperation, { name: RecordOperation }> | Extra>, 'call'> &
  Pick<Suppa<BuiltInOperation | Extra>, 'operations'>;
