import { SuppaError } from '../../base/errors.js';
import type { Logger } from '../../ports/logger.js';
import { idsNamedBy, type Write } from '../call/plan.js';
import { describeStep, type StepWatcher } from '../call/step-watcher.js';
import type { ChangeSet } from '../change/change-set.js';
import type { Schemas } from '../schemas/schemas.js';
import type { WrittenValues } from '../trimming/long-values.js';

export function logSteps(logger: Logger, label: string): StepWatcher {
  return {
    intent: (step) => logger.log('info', `${label}: about to ${describeStep(step)}`),
    outcome(step, outcome) {
      const told =
        'error' in outcome
          ? `${outcome.error.code}: ${describeStep(step)}`
          : `done: ${describeStep(step, outcome.created)}`;
      logger.log('info', `${label}: ${told}`);
    },
  };
}

export function rememberValues(written: WrittenValues): StepWatcher {
  return {
    intent(step) {
      if (step.kind === 'insert') step.rows.forEach((row) => written.add(row));
      if (step.kind === 'update') written.add(step.values);
    },
  };
}

/** After a failure too, since the builder has no transactions. */
export function forgetSchemas(schemas: Schemas): StepWatcher {
  return { outcome: (step) => (step.kind === 'build' ? schemas.forget() : undefined) };
}

/** A batch lets the requests under way finish, since a write that is cut off has an unknown outcome. */
export function stopWhenCancelled(signal: AbortSignal | undefined): StepWatcher {
  return {
    intent() {
      if (signal?.aborted)
        throw new SuppaError(
          'cancelled',
          'The call was cancelled between two requests.',
          'Nothing is half-written.',
        );
    },
  };
}

/**
 * Stops a previewed change at a record that its preview did not have. The plan was compared just
 * before, but a long one reads on while it writes.
 */
export function keepToPreview(change: ChangeSet): StepWatcher {
  const firstMade = new Map<string, number>();
  let [made, hasCopied] = [0, false];
  // A copy's tabular rows come with no ids.
  const isOwn = (entity: string, id: number): boolean =>
    change.rewritten.has(entity) && (hasCopied || id >= (firstMade.get(entity) ?? Infinity));
  function isPreviewed(step: Write): boolean {
    const { entity, kind } = step;
    // Where a block lands is the tenant's choice, so its neighbours may have to move.
    if (change.isAnnounced || kind === 'build' || kind === 'move' || kind === 'copy')
      return !change.isEmpty;
    if (kind === 'insert') return made + step.rows.length <= change.created;
    return idsNamedBy(step).every((id) => change.touched.get(entity)?.has(id) || isOwn(entity, id));
  }
  return {
    intent(step) {
      if (isPreviewed(step)) return;
      throw new SuppaError(
        'stale_preview',
        `The preview did not have this write, so it was not sent: ${describeStep(step)}.`,
        'Preview the call again.',
      );
    },
    outcome({ entity, kind }, outcome) {
      const [first] = 'created' in outcome ? outcome.created : [];
      if (!first || 'error' in outcome) return;
      made += outcome.created.length;
      hasCopied ||= kind === 'copy';
      if (!firstMade.has(entity)) firstMade.set(entity, first.id);
    },
  };
}
