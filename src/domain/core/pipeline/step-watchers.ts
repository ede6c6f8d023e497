import { SuppaError } from '../../base/errors.js';
import type { Logger } from '../../ports/logger.js';
import { describeStep, type StepWatcher } from '../call/step-watcher.js';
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
