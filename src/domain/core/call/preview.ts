import type { Json } from '../../base/json.js';
import type { Target } from './plan.js';

export type Proposal = {
  target: Target & { tenant: string };
  proposed_changes: Json;
  current: Json;
  warnings?: string[];
  /** Set where undo could not reverse all of it. */
  undo?: string;
  /** Set where applying it would write nothing. */
  nothing_to_do?: true;
  preview_id: string;
};

export type Preview = Proposal & { confirmation_required: true };
export type DryRun = Proposal & { dry_run: true };

export type PreviewState = 'open' | 'applied' | 'undone' | 'expired';
