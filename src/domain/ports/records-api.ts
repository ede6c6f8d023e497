import type { JsonObject } from '../base/json.js';
import type { Filter } from '../platform/filters.js';
import type { Order } from '../platform/order.js';
import type { Projection } from '../platform/projection.js';

export type Row = JsonObject & { id: number };

export const DELETED_SCOPES = ['active', 'deleted', 'all'] as const;
export type DeletedScope = (typeof DELETED_SCOPES)[number];

/** Which rows. All of `filters` must hold. */
export interface Selection {
  filters?: Filter[] | undefined;
  /** Full-text search. */
  text?: string | undefined;
  deletedScope?: DeletedScope | undefined;
  includeDeletedRelations?: boolean | undefined;
}

/** The record within which rows are arranged by hand, such as the page of some blocks. */
export type Arrangement = { field: string; id: number };

/** Right after, or right before, another row. */
export type Place = { after: number } | { before: number };

export interface Query extends Selection {
  /** Sorts in the order that people gave the rows there, ahead of `order`. */
  arranged?: Arrangement | undefined;
  /** `id` comes back whether or not it is named. */
  fields: Projection;
  order?: Order[] | undefined;
  /** The caller wrote `fields`, so a path into a hidden entity is refused rather than shrunk. */
  verbatim?: boolean | undefined;
  /** A look-up on behalf of another entity, so the allow list need not name this one. */
  supporting?: boolean | undefined;
}

export interface Window {
  limit: number;
  offset: number;
}

export interface GroupQuery extends Selection {
  /** Paths to group on, such as `stage.id`. */
  groupBy: string[];
  /** What to tell of each group, such as `{stage: {id: true, name: true}}`. */
  fields: Projection;
}

export interface Group {
  values: JsonObject;
  count: number;
}

export interface RecordReader {
  /** One page, which the tenant may cut shorter than `window.limit`. An arranged read is never cut. */
  search(entity: string, query: Query, window: Window): Promise<Row[]>;
  count(entity: string, selection: Selection): Promise<number>;
  countGroups(entity: string, query: GroupQuery, window: Window): Promise<Group[]>;
}

export interface CopyOptions {
  files: boolean;
  relations: boolean;
}

/** Rows are named by id alone: no filter of a caller's ever selects what is written. */
export interface RecordWriter {
  /** The rows come back in the order of their ids, which is not known to be the order given. */
  insert(entity: string, rows: JsonObject[], returning: Projection): Promise<Row[]>;
  /** Fails with `not_found` when the tenant changed no row: a missing one, or one that has these values. */
  update(entity: string, id: number, values: JsonObject): Promise<void>;
  /** A soft delete. There is no other kind. Fails if any of the rows is still live afterwards. */
  remove(entity: string, ids: number[]): Promise<void>;
  restore(entity: string, ids: number[]): Promise<void>;
  copy(entity: string, id: number, options: CopyOptions): Promise<Row>;
  /** The rows end up at `place`, in the order of `ids`. */
  move(entity: string, ids: number[], place: Place, within: Arrangement): Promise<void>;
}
