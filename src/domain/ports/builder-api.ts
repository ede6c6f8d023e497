import type { FieldContext, FieldDefinition, Title } from './schema-api.js';

export type EnumValue = { value: string; title?: Title | undefined };

export type NewEntity = {
  entity: string;
  title: Title;
  options: Record<string, boolean>;
  fields: FieldDefinition[];
};

export type EntityChanges = {
  title?: Title | undefined;
  titleField?: string | undefined;
  options?: Record<string, boolean> | undefined;
};

/** The sets that a new custom field joins. That of a context is made if there is none. */
export type Membership = FieldContext | { setIds: number[] };

/** One change to the schema of `entity`. None of them erases anything. */
export type SchemaWrite =
  | ({ action: 'create entity'; parent?: string | undefined } & NewEntity)
  | { action: 'update entity'; entity: string; changes: EntityChanges }
  | { action: 'add fields'; entity: string; fields: FieldDefinition[] }
  | { action: 'update field'; entity: string; from: FieldDefinition; to: FieldDefinition }
  | {
      action: 'add enum values';
      entity: string;
      entityId: number;
      group: string;
      values: EnumValue[];
    }
  | {
      action: 'add custom fields';
      entity: string;
      fields: FieldDefinition[];
      membership: Membership;
    }
  | { action: 'remove custom fields'; entity: string; names: string[] }
  | { action: 'restore custom field'; entity: string; name: string };

export interface Builder {
  /** Fails with `conflict` if an enum value exists, and then adds none of them. */
  apply(write: SchemaWrite): Promise<void>;
}
