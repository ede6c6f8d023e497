import * as z from 'zod';
import type { Json } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import type { Slot } from '../read/slots.js';

/** It means something only in the source, and is never written as an id. */
export type SourceId = number | string;

/** A value that stays behind. */
export type Loss = { field: string; reason: string; example?: string | undefined };

/** A row of the source, a record that the source knows to be here, or why there is neither. */
export type Link = SourceId | { id: number } | Omit<Loss, 'field'>;

/** Why a row is not written. Rows that share a `reason` are counted together, whatever their `detail`. */
export interface Problem {
  reason: string;
  detail?: string | undefined;
  next?: string | undefined;
  /** The name of the field, or of a file's column. */
  field?: string | undefined;
  /** The row is sound, and what the tenant holds stands in its way. */
  isConflict?: boolean;
}

export interface SourceRow {
  id: SourceId;
  /** As the target stores them. A field that is missing here and in `links` is left alone. */
  values: Map<Slot, Json>;
  /** For a relation the ids of the source's rows, and for an enum its values. */
  links?: Map<Slot, Link[]>;
  /** The values that mention people by their ids in the source. */
  mentions?: Slot[];
  /** In an exact source, the record that it stands for. Without one it is new. */
  record?: { id: number; isDeleted: boolean } | undefined;
  lost?: Loss[];
  /** The fields whose cells are empty, and which are left alone for that. */
  blanks?: Slot[];
  /** When its record was last changed, as far as the row knows, in milliseconds. */
  seenAt?: number;
  /** It is not loaded. Its record is only found, for the rows that point at it. */
  isOnlyMatched?: boolean;
  /** Why it could not be read. */
  problem?: Problem;
  /** Settles the values that depend on the row's record, once that is known. */
  complete?: (record: Row | undefined) => Promise<Problem | undefined>;
}

/** The source's rows for one entity of the target. */
export interface SourceTable {
  entity: string;
  /** The fields that the rows so far have filled. */
  readonly slots: Slot[];
  /** The ways to find a row's record, the surest first. A row is known by the first that it fills. */
  keys: Slot[][];
  /** The target has yet to get the key's field, so none of its records can match. */
  lacksKey?: boolean;
  /** Set for a tabular part whose records are to have just the source's rows. */
  owner?: Slot | undefined;
  /** With `owner`: a row is paired only with its like, and no row of the target is changed or removed. */
  onlyAdds?: boolean | undefined;
  /** The links that a new record is not made without, although the tenant would allow it. */
  needs?: Slot[];
  /** Its rows agreed with each other once, and the entity's rules would judge them one at a time. */
  skipsRules?: boolean;
  /** Read once. A file's rows find each other by `stateOf`. */
  pages(stateOf: (row: number) => RowState): AsyncIterable<SourceRow[]>;
  /** The fields that could not be read at all. Asked once the rows have been. */
  unread?(): Loss[];
}

/** Where many rows come from: a file, another tenant, Suppa 1.0, or a backup. */
export interface Source {
  name: string;
  tables: SourceTable[];
  /**
   * Its rows are another system's records, and no lines that a person wrote in order. An empty value
   * is then a value, a row does without a link that has no match, and of two rows with one key
   * neither is preferred.
   */
  holdsRecords: boolean;
  /**
   * It names each row's record itself, and a record is to have just the row's values: no other
   * translation, and no other link, even to a deleted record.
   */
  isExact?: boolean;
  /** The argument by which the caller chooses a key. */
  keyArgument?: string;
  /** An entity that is pointed at but not loaded, or why its rows cannot be matched. */
  lookUp?(entity: string): Promise<SourceTable | string>;
  /** The time up to which a record's changes are no news to the source, where its rows do not say. */
  seenAt?: ((entity: string, record: Row) => Promise<number>) | undefined;
}

export const LOAD_MODES = ['upsert', 'update', 'create'] as const;

export const ifDeleted = z
  .enum(['restore', 'create'])
  .optional()
  .describe('For a row whose key is that of a deleted record');

export interface LoadOptions {
  mode?: (typeof LOAD_MODES)[number] | undefined;
  ifDeleted?: z.infer<typeof ifDeleted>;
  /** Leaves the batch limit to the gate, so that a load which is past it can be shown. */
  isUnlimited?: boolean;
}

export type Action =
  'create' | 'update' | 'restore' | 'unchanged' | 'skipped' | 'conflict' | 'refused' | 'matched';

/** All that is kept of a row once its page has been read. */
export interface RowState {
  /** Its number in a file. Other sources' rows are numbered as they are met. */
  readonly number: number;
  readonly entity: string;
  readonly sourceId: SourceId;
  /** Unset until the row has been judged. */
  action: Action | undefined;
  /** Of its record, if that exists already. */
  id: number | undefined;
  /** Of the record that a tabular row belongs to. */
  ownerId?: number | undefined;
  isPointedAt?: boolean;
  /** Its record spells its key otherwise. */
  isLookAlike?: boolean;
  /** Of its values, if it is a keyed row of a file. */
  checksum?: number;
  /** It is skipped, since an earlier row of the file has all the same values. */
  isRepeat?: boolean;
  problem?: Problem;
  /** Its key in words. Only a row that a report may name has it. */
  title?: string;
}
