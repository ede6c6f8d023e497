import type { Json } from '../../base/json.js';
import type { Target } from './plan.js';

export type Proposal = {
  target: Target & { tenant: string };
  proposed_changes: Json;
  current: Json;
  warnings?: string[];
  /** Set where undo could not reverse all of it. */
  undo?: string;
};

export type Preview = Proposal & { confirmation_required: true; preview_id: string };
export type DryRun = Proposal & { dry_run: true };
