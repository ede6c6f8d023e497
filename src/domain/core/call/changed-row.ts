import type { JsonObject } from '../../base/json.js';
import type { Place } from '../../ports/records-api.js';

/** In the order in which their counts are shown. */
export const ROW_ACTIONS = ['create', 'update', 'delete', 'restore', 'move'] as const;
export type RowAction = (typeof ROW_ACTIONS)[number];

export type Counts = Partial<Record<RowAction, number>>;

/** What a change does to one record, or to one part of the schema. */
export type ChangedRow = {
  action: RowAction;
  entity: string;
  /** A placeholder, for a new record. */
  id?: number | undefined;
  /** Names a part of the schema. A record's title is looked up when it is shown. */
  title?: string | null | undefined;
  /** The keys of `before` and `after` are settings, and no fields of `entity`. */
  isSchema?: boolean | undefined;
  /** Its row in the caller's file. */
  line?: number | undefined;
  before?: JsonObject | undefined;
  after?: JsonObject | undefined;
  place?: Place | undefined;
};

/** Past any real id, yet within the four bytes of one, so that a tenant can be asked for it. */
const FIRST_PLACEHOLDER = 2_100_000_000;

/** The id that a rehearsal gives to the row that it makes after `made` others. */
export const placeholder = (made: number): number => FIRST_PLACEHOLDER + made;

export const isPlaceholder = (id: number): boolean => id >= FIRST_PLACEHOLDER && id < 2 ** 31;
