import type { JsonObject } from '../base/json.js';
import type { AutomationCodec } from './automations.js';
import type { FormCodec } from './forms.js';
import type { Listing } from './listing.js';
import type { EntitySchema, FieldContext } from './schema-api.js';
import type { Tenant } from './tenant-registry.js';

/** Paths in the web app, with `{id}` and, for a record, `{entity}`. Only a profile gives them. */
export type Links = Partial<Record<'task' | 'page' | 'record', string | undefined>>;

export type FieldSet = FieldContext & { id: number };

/** That a custom field is offered in a set. */
export type FieldLink = { id: number; setId: number | undefined; required: boolean };

export interface FieldSetCodec {
  /** For an error, since the columns are assumed. */
  howToCorrect: string;
  sets(entityId: number): Listing<FieldSet>;
  links(fieldId: number, setIds?: number[]): Listing<FieldLink>;
  setRow(entityId: number, context: FieldContext): JsonObject;
  /** The columns for those of the values that are given. */
  linkRow(link: { setId?: number; fieldId?: number; required?: boolean }): JsonObject;
}

/**
 * The platform keeps some of its own things as ordinary rows. A codec knows their columns and sends
 * nothing: the rows still travel as records, where the policy and undo see them.
 */
export interface Codecs {
  links: Links;
  fieldSets: FieldSetCodec;
  automations: AutomationCodec;
  forms: FormCodec;
  /** A schema as `describe_entity` shows it, without what is at the platform's defaults. */
  compactSchema(schema: EntitySchema): CompactSchema;
}

export type CompactSchema = JsonObject & { _legend: string; name: string; fields: JsonObject[] };

/** A tenant's profile may correct the columns that are assumed. */
export interface CodecSource {
  codecsFor(tenant: Tenant): Promise<Codecs>;
}
