import type { Logger } from '../../ports/logger.js';
import type { Schemas } from '../read/schemas.js';
import type { WrittenValues } from '../trimming/long-values.js';
import { describeStep, type StepWatcher } from './execute-plan.js';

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
