import type { Json, JsonObject } from '../../base/json.js';
import type { Remark } from '../../base/notices.js';
import type { Filter } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { SchemaWrite } from '../../ports/builder-api.js';
import type { FileSlot, Upload } from '../../ports/files-api.js';
import type { Arrangement, CopyOptions, Place, Row } from '../../ports/records-api.js';
import type { ChangedRow } from './changed-row.js';

interface Traceable {
  /** After a request with no answer: the rows that it made, if a read shows that it took effect. */
  findOut?: (() => Promise<Row[] | undefined>) | undefined;
  /** The rows of the caller's file that it stands for. */
  lines?: number[] | undefined;
}

/** One write, as data, so that it can be checked and recorded before it is sent. */
export type Write =
  | ({ kind: 'insert'; entity: string; rows: JsonObject[]; returning: Projection } & Traceable)
  | ({
      kind: 'update';
      entity: string;
      id: number;
      values: JsonObject;
      before: JsonObject;
    } & Traceable)
  | {
      kind: 'remove';
      entity: string;
      ids: number[];
      /** What a preview shows of each row. If that changes, the preview is stale. */
      before?: JsonObject[];
      /** Lets undo put arranged rows back in their places. */
      within?: Arrangement;
    }
  | { kind: 'restore'; entity: string; ids: number[] }
  | { kind: 'copy'; entity: string; id: number; options: CopyOptions }
  | {
      kind: 'move';
      entity: string;
      ids: number[];
      place: Place;
      within: Arrangement;
    }
  /** `shown` names the file to a person, and `before` has the files that are there. */
  | ({ kind: 'upload'; file: Upload; shown?: string; before?: JsonObject } & FileSlot)
  | ({ kind: 'build' } & SchemaWrite);

/** Steps that do not depend on each other, and may run side by side. After a failure no more of them start. */
export type Parallel = { kind: 'parallel'; entity: string; branches: Steps<void>[] };

/**
 * Tells a rehearsal of writes that it cannot reach, because each is worked out from what the tenant
 * made of the one before. Only a schema is built that way.
 */
type Announcement = { kind: 'announce'; rows: ChangedRow[] };

export type Step = Write | Parallel | Announcement;

/** An insert names none: its ids come only with its outcome. */
export const idsNamedBy = (step: Write): number[] =>
  'ids' in step ? step.ids : 'id' in step ? [step.id] : [];

/**
 * Yields steps and returns the answer. Each `yield` gives back the rows that the step created, so
 * a later step can use their ids, and throws if the step failed. Steps are made one at a time, so
 * a plan need not fit in memory. They run twice: as a rehearsal that sends nothing, and for real.
 */
export type Steps<Result> = AsyncGenerator<Step, Result, Row[]>;

export type Target = { entity: string; id: number | null; title: string | null };

export type Selection = { filters: Filter[]; text?: string | undefined };

/** What a preview says beside the rows that change. */
export interface Explanation {
  /** The filter that chose the rows. */
  selection?: Selection;
  /** How many rows were asked for, and are not written. */
  skipped?: { unchanged: number; refused: number };
  /** More keys for `proposed_changes`. */
  summary?: JsonObject;
  /** The same for a person, by label. */
  details?: JsonObject;
  warnings?: Remark[];
}

/** A write, worked out by reading alone. What it changes is learnt from its steps. */
export interface Plan<Result extends Json = Json> {
  target: Target;
  steps(): Steps<Result>;
  /** What would be lost or broken. If they change, a preview is stale. */
  warnings?: Remark[];
  /** Called after the rehearsal, and only if the change is shown, so it may take requests. */
  explain?: () => Explanation | Promise<Explanation>;
  /** Whether the same call, made again after a failure, does just what is left. */
  resumable?: boolean;
  /** Past SUPPA_MAX_BATCH_WRITES it still has a preview, which says so. */
  isShownPastLimit?: boolean;
  /**
   * What undo takes back of a change to both the schema and records: the `records`, for which the schema
   * only made room, or the `settings` of fields, which are all that a new field's values are reached by.
   */
  undoTakes?: 'records' | 'settings' | undefined;
  /** Whether a later run asks the journal which records somebody has edited since this one. */
  isStamped?: boolean;
  /** The changes that it reverses. If the caller did not choose them, only a preview applies it. */
  undoes?: { changeIds: string[]; areChosen: boolean };
}

/** The row that a step which creates exactly one gave back. */
export function onlyRow([row]: Row[]): Row {
  if (!row) throw new TypeError('A step that creates a row gave none back.');
  return row;
}

/** A plan that writes nothing, for a call that turns out to be a question. */
export function answering<Result extends Json>(target: Target, result: Result): Plan<Result> {
  // eslint-disable-next-line require-yield -- it has no step
  async function* steps(): Steps<Result> {
    return result;
  }
  return { target, steps };
}
