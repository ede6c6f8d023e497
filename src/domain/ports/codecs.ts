import type { JsonObject } from '../base/json.js';
import type { Filter } from '../platform/filters.js';
import type { Order } from '../platform/order.js';
import type { Projection } from '../platform/projection.js';
import type { AutomationCodec } from './automations.js';
import type { Row } from './records-api.js';
import type { FieldContext } from './schema-api.js';

export type FieldSet = FieldContext & { id: number };

/** That a custom field is offered in a set. */
export type FieldLink = { id: number; setId: number | undefined; required: boolean };

/** A read of one table, with the way to understand its rows. */
export interface Listing<Item> {
  entity: string;
  filters: Filter[];
  fields: Projection;
  order?: Order[];
  decode: (row: Row) => Item;
}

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
  fieldSets: FieldSetCodec;
  automations: AutomationCodec;
}
