import { SuppaError, toSuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { idRanges, listSome } from '../../base/text/quote.js';
import type { RecordWriter, Row } from '../../ports/records-api.js';
import type { SuppaApi } from '../../ports/suppa-api.js';
import type { WriteEffect } from './effects.js';
import { idsNamedBy, type Plan, type Step } from './plan.js';

export type StepOutcome = { created: Row[] } | { error: SuppaError };

/** Sees every write. An `intent` that throws stops its step, and the earlier watchers learn that. */
export interface StepWatcher {
  intent?(step: Step): Promise<void> | void;
  outcome?(step: Step, outcome: StepOutcome): Promise<void> | void;
}

const STEP_EFFECTS: Record<Step['kind'], WriteEffect> = {
  insert: 'create',
  copy: 'create',
  update: 'change',
  restore: 'change',
  move: 'change',
  upload: 'create',
  build: 'change',
  remove: 'delete',
};

export function effectOf(step: Step): WriteEffect {
  return step.kind === 'build' && step.action === 'remove custom fields'
    ? 'delete'
    : STEP_EFFECTS[step.kind];
}

export type Writers = Pick<SuppaApi, 'files' | 'builder'> & { records: RecordWriter };

async function send(step: Step, { records: writer, files, builder }: Writers): Promise<Row[]> {
  switch (step.kind) {
    case 'insert':
      return writer.insert(step.entity, step.rows, step.returning);
    case 'copy':
      return [await writer.copy(step.entity, step.id, step.options)];
    case 'update':
      await writer.update(step.entity, step.id, step.values);
      return [];
    case 'move':
      await writer.move(step.entity, step.ids, step.place, step.within);
      return [];
    case 'build':
      await builder.apply(step);
      return [];
    case 'upload':
      await files.upload(step, step.file);
      return [];
    case 'remove':
    case 'restore':
      await writer[step.kind](step.entity, step.ids);
      return [];
  }
}

/** Names a step by entity and ids, never by field values, so that it can go into a log. */
export function describeStep(step: Step, created: Row[] = []): string {
  if (step.kind === 'build') return `${step.action} (${step.entity})`;
  const made = created.length > 0 ? `(new id ${idRanges(created.map((row) => row.id))})` : '';
  return [step.kind, step.entity, idRanges(idsNamedBy(step)), made].filter(Boolean).join(' ');
}

async function perform(step: Step, writer: Writers, watchers: StepWatcher[]): Promise<Row[]> {
  const told: StepWatcher[] = [];
  let outcome: StepOutcome;
  try {
    for (const watcher of watchers) {
      await watcher.intent?.(step);
      told.push(watcher);
    }
    outcome = { created: await send(step, writer) };
  } catch (error) {
    outcome = { error: toSuppaError(error) };
  }
  for (const watcher of told) await watcher.outcome?.(step, outcome);
  if ('error' in outcome) throw outcome.error;
  return outcome.created;
}

/** A caller who took a late failure for "nothing happened" would repeat the writes. */
function afterWrites(error: SuppaError, done: string[], { resumable, batch }: Plan): SuppaError {
  if (done.length === 0) return error;
  // A batch counts its own rows in the message, which a long list would bury.
  const mostListed = batch === undefined ? 100 : 20;
  return new SuppaError(
    error.code === 'invalid_argument' || error.code === 'refused_by_policy'
      ? 'conflict'
      : error.code,
    `Already applied: ${listSome(done, mostListed)}. Then: ${error.message}`,
    resumable
      ? `${error.next} The same call then does what is left.`
      : 'Do not repeat the call: read the records to see what is left to do.',
    { cause: error },
  );
}

/** The only code that writes to a tenant. */
export async function executePlan(
  plan: Plan,
  writer: Writers,
  watchers: StepWatcher[],
): Promise<Json> {
  const steps = plan.steps();
  const done: string[] = [];
  try {
    let next = await steps.next();
    while (!next.done) {
      const step = next.value;
      next = await perform(step, writer, watchers).then(
        (created) => {
          done.push(describeStep(step, created));
          return steps.next(created);
        },
        (error: unknown) => steps.throw(error),
      );
    }
    return next.value;
  } catch (error) {
    throw afterWrites(toSuppaError(error), done, plan);
  }
}
