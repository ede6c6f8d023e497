import type { Json, JsonObject } from '../../base/json.js';
import type { Projection } from '../../platform/projection.js';
import type { SchemaWrite } from '../../ports/builder-api.js';
import type { FileSlot, Upload } from '../../ports/files-api.js';
import type { Arrangement, CopyOptions, Place, Row } from '../../ports/records-api.js';
import type { Verb } from '../settings/policy.js';
import type { Outline } from './outline.js';

interface Traceable {
  /** After a request with no answer: the rows that it made, if a read shows that it took effect. */
  findOut?: (() => Promise<Row[] | undefined>) | undefined;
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
  /** `within` lets undo put arranged rows back in their places. */
  | { kind: 'remove'; entity: string; ids: number[]; within?: Arrangement }
  | { kind: 'restore'; entity: string; ids: number[] }
  | { kind: 'copy'; entity: string; id: number; options: CopyOptions }
  | {
      kind: 'move';
      entity: string;
      ids: number[];
      place: Place;
      within: Arrangement;
    }
  | ({ kind: 'upload'; file: Upload } & FileSlot)
  | ({ kind: 'build' } & SchemaWrite);

/** Steps that do not depend on each other, and may run side by side. After a failure no more of them start. */
export type Parallel = { kind: 'parallel'; entity: string; branches: Steps<void>[] };

export type Step = Write | Parallel;

/** An insert names none: its ids come only with its outcome. */
export const idsNamedBy = (step: Write): number[] =>
  'ids' in step ? step.ids : 'id' in step ? [step.id] : [];

/**
 * Yields steps and returns the answer. Each `yield` gives back the rows that the step created, so
 * a later step can use their ids, and throws if the step failed. Steps are made one at a time, so
 * a plan need not fit in memory.
 */
export type Steps<Result> = AsyncGenerator<Step, Result, Row[]>;

export type Target = { entity: string; id: number | null; title: string | null };

/** A way in which a plan writes an entity. To `reshape` is to change its schema. */
export type Touch = { entity: string; verb: Verb | 'reshape' };

/** What a write would do, worked out by reading alone. */
export interface Plan<Result extends Json = Json> {
  target: Target;
  /** What a person is told that it concerns, where `target` names only a part of that. */
  subject?: string;
  proposed: Json;
  /** The values that the write replaces. A preview's id depends on them. */
  current: Json;
  /** What else a preview's id depends on, where that is too long to show. */
  basis?: Json;
  /** Whether a step deletes, so that a policy can refuse the plan before its first write. */
  deletes?: boolean;
  /** All that it writes, where that is more or other than its target, for the same reason. */
  touches?: Touch[];
  /** Writes that are known in full beforehand, which the policy judges before any is sent. */
  foreseen?: Write[];
  /** The plans that were joined into this one. */
  parts?: Plan[];
  /** Set for a batch: how many existing rows it changes or deletes. It cancels between its writes, and waits out a rate limit. */
  batch?: number;
  /** Its updates, where the preview shows only a sample, so that it can say whether undo will work. */
  overwrites?: { values: JsonObject; before: JsonObject }[];
  /** The change that it reverses. */
  undoes?: string;
  /** The caller may not know what it does, so only the id of its preview applies it. */
  needsPreview?: boolean;
  /** Whether the same call, made again after a failure, does just what is left. */
  resumable?: boolean;
  /** What would be lost, in words. */
  warnings?: string[];
  /** More to show, which takes requests that only a preview is worth. */
  previewDetails?: () => Promise<{ proposed?: JsonObject; warnings?: string[] }>;
  /** What a person is shown in place of `proposed` and `current`. */
  outline?: () => Outline | Promise<Outline>;
  steps(): Steps<Result>;
}

export const withParts = (plan: Plan): Plan[] => [plan, ...(plan.parts ?? []).flatMap(withParts)];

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
  return { target, proposed: null, current: null, steps };
}
