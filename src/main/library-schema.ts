import type { Json } from '../domain/base/json.js';
import type { Comparator } from '../domain/platform/filters.js';

/** What `export_schema` writes with `format=typescript`. */
export type TenantSchema = Record<
  string,
  {
    fields: object;
    /** The fields that a new record must have. */
    required: string;
    /** The entities that are its tabular parts. */
    parts: string;
    /** The fields that a search and a read of one record give when none are named. */
    inList: string;
    inRecord: string;
  }
>;

export type EntityName<S extends TenantSchema> = keyof S & string;

type EnumField<Value = string> = { enum: Value };
type RelationField<Target = string, Label = string> = { relation: Target; label: Label };
type CustomFields<Fields = object> = { custom: Fields };
type Link = EnumField | RelationField;

/** Of an entity that the export left out, any field may be asked for. */
type FieldsOf<S extends TenantSchema, Entity> = Entity extends keyof S
  ? S[Entity]['fields']
  : { id: number } & Record<string, Json>;

type Item<Field> = Field extends (infer One)[] ? One : NonNullable<Field>;

/** The fields that lie behind a field. */
type Behind<S extends TenantSchema, Field> = [Json] extends [Field]
  ? Record<string, Json>
  : Item<Field> extends infer One
    ? One extends EnumField<infer Value>
      ? { id: number; value: Value; name: string; title: Json }
      : One extends RelationField<infer Target>
        ? FieldsOf<S, Target>
        : One extends CustomFields<infer Fields>
          ? Fields
          : never
    : never;

type Names<Fields> = [Fields] extends [never] ? never : keyof Fields & string;

/** Two steps are checked. All that a tenant's relations can reach is too much for the compiler. */
type Path<S extends TenantSchema, Fields> = {
  [Name in Names<Fields>]: Name | `${Name}.${Onward<Behind<S, Fields[Name]>>}`;
}[Names<Fields>];

type Onward<Fields> = {
  [Name in Names<Fields>]: Name | (Fields[Name] extends Scalar ? never : `${Name}.${string}`);
}[Names<Fields>];

type Scalar = string | number | boolean | null;

/** A field as the operations show it unasked: a relation by its id and its title. */
type Shown<S extends TenantSchema, Field> = [Json] extends [Field] ? Json : ShownItem<S, Field>;

type ShownItem<S extends TenantSchema, Field> = Field extends (infer One)[]
  ? ShownItem<S, One>[]
  : Field extends EnumField<infer Value>
    ? { id: number; value: Value }
    : Field extends RelationField<infer Target, infer Label extends string>
      ? { id: number } & { [Name in Label]: Labelled<FieldsOf<S, Target>, Name> }
      : Field extends CustomFields<infer Fields>
        ? { [Name in keyof Fields]?: Shown<S, Fields[Name]> } | null
        : Field;

type Labelled<Fields, Name> = Name extends keyof Fields ? Fields[Name] : Json;

/** A row with these fields: by default, those that `get_record` gives. */
export type RowOf<S extends TenantSchema, Entity extends keyof S, Named = S[Entity]['inRecord']> = {
  id: number;
} & {
  [Name in keyof S[Entity]['fields'] & Named]: Shown<S, S[Entity]['fields'][Name]>;
};

/** `['stage.value']` as `{ stage: ['value'] }`. */
type Nested<Paths extends string> = {
  [Name in Paths extends `${infer Head}.${string}` ? Head : Paths]: [Tail<Paths, Name>] extends [
    never,
  ]
    ? true
    : Tail<Paths, Name>[];
};

type Tail<Paths, Head extends string> = Paths extends `${Head}.${infer Rest}` ? Rest : never;

type Selected<S extends TenantSchema, Fields, Asked> = Asked extends readonly string[]
  ? Selected<S, Fields, Nested<Asked[number]>>
  : {
      -readonly [
        Name in keyof Asked as Asked[Name] extends false ? never : Name
      ]: Name extends keyof Fields
        ? [Json] extends [Fields[Name]]
          ? Json
          : | SelectedItem<S, Fields[Name], Asked[Name]>
            | (boolean extends Asked[Name] ? undefined : never)
        : Json;
    };

/** Tenants differ in what they give for a relation that is asked for with none of its fields. */
type SelectedItem<S extends TenantSchema, Field, Asked> = Field extends (infer One)[]
  ? SelectedItem<S, One, Asked>[]
  : Field extends Link | CustomFields
    ? Asked extends object
      ? Selected<S, Behind<S, Field>, Asked> | (Field extends CustomFields ? null : never)
      : Json
    : Field;

/** The row that `fields_json` asks for, or without it the one with the `Default` fields. */
export type AskedRow<S extends TenantSchema, Entity extends keyof S, Asked, Default> = [
  Asked,
] extends [undefined]
  ? RowOf<S, Entity, Default> & { deletedAt?: string | null }
  : { id: number } & Selected<S, S[Entity]['fields'], Asked>;

/** `Asked` itself if it names only real fields. An inferred type has no check for excess keys. */
export type Checked<S extends TenantSchema, Fields, Asked> = Asked extends readonly unknown[]
  ? readonly Path<S, Fields>[]
  : {
      [Name in keyof Asked]: Name extends Names<Fields>
        ? Asked[Name] extends object
          ? Checked<S, Behind<S, Fields[Name]>, Asked[Name]>
          : boolean
        : never;
    };

type Reference<Field> =
  number | { id: number } | (Field extends EnumField<infer Value> ? Value : string);

type Given<S extends TenantSchema, Field> = Field extends (infer One extends Link)[]
  ? Reference<One>[] | { add?: Reference<One>[]; remove?: Reference<One>[] } | null
  : Field extends Link
    ? Reference<Field>
    : Field extends CustomFields<infer Fields>
      ? Written<S, Fields>
      : Field;

type Written<S extends TenantSchema, Fields> = {
  [Name in Exclude<keyof Fields, 'id' | 'deletedAt'>]?: Given<S, Fields[Name]>;
};

/** The values that an update takes. */
export type ValuesOf<S extends TenantSchema, Entity extends keyof S> = Written<
  S,
  S[Entity]['fields']
>;

type Complete<S extends TenantSchema, Entity extends keyof S> = ValuesOf<S, Entity> & {
  [Name in keyof S[Entity]['fields'] & S[Entity]['required']]: NonNullable<
    Given<S, S[Entity]['fields'][Name]>
  >;
};

/** The values of a new record, with its tabular rows under the name of each part. */
export type NewValuesOf<S extends TenantSchema, Entity extends keyof S> = Complete<S, Entity> & {
  [Part in keyof S & S[Entity]['parts']]?: Omit<Complete<S, Part>, 'owner'>[];
};

type EnumNames<Fields> = {
  [Name in Names<Fields>]: [Item<Fields[Name]>] extends [EnumField] ? Name : never;
}[Names<Fields>];

type OneOrMany<Value> = Value | null | (Value | null)[];

type EnumCondition<Fields> = {
  [Name in EnumNames<Fields>]: { field: Name | `${Name}.value` } & (
    | { comparator?: Comparator; value?: OneOrMany<Reference<Item<Fields[Name]>>> }
    | { comparator: 'like'; value: string }
  );
}[EnumNames<Fields>];

type Condition<S extends TenantSchema, Fields> =
  | EnumCondition<Fields>
  | {
      field: Exclude<Path<S, Fields>, EnumNames<Fields> | `${EnumNames<Fields>}.value`>;
      comparator?: Comparator;
      value?: Json;
    };

export type FilterOf<S extends TenantSchema, Entity extends keyof S> =
  Condition<S, S[Entity]['fields']> | { operator?: 'and' | 'or'; filters: FilterOf<S, Entity>[] };
