import type { Json, JsonObject } from '../base/json.js';
import type { NodeType } from './automations.js';

/** Text by language code. */
export type Title = Record<string, string>;

export interface EntitySummary {
  id: number;
  name: string;
  title: Title;
  /** Made by the tenant's people rather than by the platform. */
  isClientEntity: boolean;
  isTabularPart: boolean;
  /** The entity that owns this tabular part. */
  parent: string | undefined;
  /** As the tenant sent it. */
  raw: JsonObject;
}

/** A field with no ids in it. Whatever is at the platform's default is left out. */
export type FieldDefinition = {
  name: string;
  type: string;
  /** For an enum, its group. */
  subType?: string | undefined;
  /** The entity that a relation points at. */
  target?: string | undefined;
  title?: Title | undefined;
  required?: boolean | undefined;
  unique?: boolean | undefined;
  encrypted?: boolean | undefined;
  isOnlyPositive?: boolean | undefined;
  default?: Json | undefined;
  minLength?: number | undefined;
  maxLength?: number | undefined;
  minValue?: number | undefined;
  maxValue?: number | undefined;
  decimalPlaces?: number | undefined;
  options?: Record<string, boolean> | undefined;
};

/** Custom fields are offered on the records whose `field` has this value. */
export type FieldContext = { field: string; value: string };

export interface LiveCustomField {
  id: number;
  field: FieldSchema;
  required: boolean;
}

export interface FieldSchema {
  id?: number | undefined;
  name: string;
  type: string;
  subType: string | undefined;
  relationTarget: string | undefined;
  /** The title field of `relationTarget`, where the tenant tells it. */
  targetTitleField: string | undefined;
  title: Title;
  /** Made by the tenant's people rather than by the platform. */
  isClientField: boolean;
  isEncrypted: boolean;
  /** It holds a list of values of its type. */
  isList?: boolean | undefined;
  /** Every option that the tenant shows for it, on or off. */
  optionNames?: string[] | undefined;
  definition: FieldDefinition;
  /** As the tenant sent it. Only for showing: nothing in the domain looks inside. */
  raw: JsonObject;
}

export interface EntitySchema {
  id: number;
  name: string;
  title: Title;
  titleField: string | undefined;
  isTabularPart?: boolean;
  /** Every feature that the tenant shows, on or off. */
  options: Record<string, boolean>;
  fields: FieldSchema[];
  raw: JsonObject;
}

export interface SchemaReader {
  listEntities(): Promise<EntitySummary[]>;
  /** Fails with `unknown_entity`. */
  describe(entity: string): Promise<EntitySchema>;
  /** The entity that holds the comments on this one's records. */
  commentsEntity(entity: string): Promise<string>;
  /** The same with no remark that it is assumed, for telling whose an entity is. */
  commentsName(entity: string): string;
  tabularParts(entity: string): Promise<EntitySummary[]>;
  /** The kinds of node in automations, where the tenant has a catalogue of them. */
  nodeTypes(): Promise<NodeType[] | undefined>;
  /** Current at once, while `describe` may lag a minute behind a change to custom fields. */
  customFields(
    entity: string,
    where: FieldContext | { recordId: number },
  ): Promise<LiveCustomField[]>;
}
