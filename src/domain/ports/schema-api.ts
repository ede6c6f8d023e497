import type { JsonObject } from '../json.js';

/** Text by language code. */
export type Title = Record<string, string>;

export interface EntitySummary {
  id: number;
  name: string;
  title: Title;
  isTabularPart: boolean;
  /** The entity that owns this tabular part. */
  parent: string | undefined;
  /** As the tenant sent it. */
  raw: JsonObject;
}

export interface FieldSchema {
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
  raw: JsonObject;
}

export interface EntitySchema {
  id: number;
  name: string;
  title: Title;
  titleField: string | undefined;
  fields: FieldSchema[];
  raw: JsonObject;
}

export interface SchemaReader {
  listEntities(): Promise<EntitySummary[]>;
  /** Fails with `unknown_entity`. */
  describe(entity: string): Promise<EntitySchema>;
  /** The entity that holds the comments on this one's records. */
  commentsEntity(entity: string): Promise<string>;
}
