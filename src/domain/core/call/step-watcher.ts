import type { SuppaError } from '../../base/errors.js';
import { idRanges } from '../../base/text/quote.js';
import type { Row } from '../../ports/records-api.js';
import type { WriteEffect } from '../settings/effects.js';
import { idsNamedBy, type Write } from './plan.js';

export type StepOutcome = { created: Row[] } | { error: SuppaError };

/** Sees every write, and several may be under way at once. An `intent` that throws stops its step, and the earlier watchers learn that. */
export interface StepWatcher {
  intent?(step: Write): Promise<void> | void;
  outcome?(step: Write, outcome: StepOutcome): Promise<void> | void;
}

const STEP_EFFECTS: Record<Write['kind'], WriteEffect> = {
  insert: 'create',
  copy: 'create',
  update: 'change',
  restore: 'change',
  move: 'change',
  upload: 'create',
  build: 'change',
  remove: 'delete',
};

export function effectOf(step: Write): WriteEffect {
  return step.kind === 'build' && step.action === 'remove custom fields'
    ? 'delete'
    : STEP_EFFECTS[step.kind];
}

/** Names a step by entity and ids, never by field values, so that it can go into a log. */
export function describeStep(step: Write, created: Row[] = []): string {
  if (step.kind === 'build') return `${step.action} (${step.entity})`;
  const made = created.length > 0 ? `(new id ${idRanges(created.map((row) => row.id))})` : '';
  return [step.kind, step.entity, idRanges(idsNamedBy(step)), made].filter(Boolean).join(' ');
}
