import type { Json } from '../../../base/json.js';
import type { Slot } from '../../../core/read/slots.js';

/** It means something only in the source, and is never written as an id. */
export type SourceId = number | string;

/** A value that stays behind. */
export type Loss = { field: string; reason: string; example?: string | undefined };

/** A row of the source, under the target's fields. A field that is in neither map is left alone. */
export interface SourceRow {
  id: SourceId;
  /** Plain values, as the target stores them. */
  values: Map<Slot, Json>;
  /** For a relation the source's ids, and for an enum its values. */
  links: Map<Slot, SourceId[]>;
  lost: Loss[];
}

/** The source's rows for one entity of the target. */
export interface SourceTable {
  entity: string;
  slots: Slot[];
  /** Those of `slots` that tell one row from another. */
  keys: Slot[];
  /** The target has yet to get the key's field, so none of its rows can match. */
  lacksKey?: boolean;
  /** Set for a tabular part that is to hold just the source's rows. It is the first of `keys`. */
  owner?: Slot | undefined;
  /** Every row, with its keys alone. */
  keyRows(): AsyncIterable<SourceRow[]>;
  /** The rows that were asked for, whole. */
  rows(): AsyncIterable<SourceRow[]>;
  /** The ids of those, where they are not all. */
  selection?: (() => Promise<Set<SourceId>>) | undefined;
  /** The fields that could not be read at all. Asked once the rows have been. */
  unread(): Loss[];
}

export interface Source {
  name: string;
  tables: SourceTable[];
  /** An entity that is pointed at but not copied, or why its rows cannot be matched. */
  lookUp(entity: string): Promise<SourceTable | string>;
  /** Entities that cannot be copied at all. */
  skipped: { entity: string; reason: string }[];
}

/** With no key but its owner, a tabular row is known by all of its values. */
export const goesByValues = ({ owner, keys }: SourceTable): boolean =>
  owner !== undefined && keys.length === 1;

/** Whether a new row cannot be made without this value. A row without its key would be made again by each run. */
export const isEssential = ({ keys }: SourceTable, slot: Slot): boolean =>
  keys.includes(slot) ||
  (slot.path.length === 1 &&
    slot.field.definition.required === true &&
    slot.field.definition.default === undefined);
