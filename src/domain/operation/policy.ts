import { SuppaError } from '../errors.js';
import type { CoreSettings } from '../settings.js';
import type { Effect } from './define-operation.js';

export type Policy = Pick<CoreSettings, 'mode' | 'enableDelete'>;

/** The setting that forbids this effect, if one does. */
export function forbiddingSetting(effect: Effect, policy: Policy): string | undefined {
  if (effect === 'read' || effect === 'local') return undefined;
  if (policy.mode === 'readonly') return 'SUPPA_MODE=readonly';
  return effect === 'delete' && !policy.enableDelete ? 'SUPPA_ENABLE_DELETE=false' : undefined;
}

export function assertAllowed(what: string, effect: Effect, policy: Policy): void {
  const setting = forbiddingSetting(effect, policy);
  if (setting === undefined) return;
  throw new SuppaError(
    'refused_by_policy',
    `${setting} forbids ${what}.`,
    'Only whoever configures this installation can change that setting.',
  );
}
