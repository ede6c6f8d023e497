import { SuppaError } from '../../base/errors.js';
import type { Access } from '../../ports/consent.js';
import type { Effect } from './effects.js';

export const MODES = ['readonly', 'readwrite', 'admin'] as const;

export const VERBS = ['create', 'update', 'delete'] as const;
export type Verb = (typeof VERBS)[number];

/** With no verb, the entity may be written in every way, its schema included. */
export type Grant = { entity: string; verb?: Verb | undefined };

/** A custom field goes by its record's entity. */
export type FieldName = { entity: string; field: string };

/** What whoever configures an installation allows. A list that is unset allows everything. */
export interface Policy {
  mode: (typeof MODES)[number];
  enableDelete: boolean;
  allowedEntities: string[] | undefined;
  deniedEntities: string[];
  deniedFields: FieldName[];
  writableEntities: Grant[] | undefined;
  allowedTenants: string[] | undefined;
  readonlyTenants: string[];
  confirm: 'argument' | 'person';
  maxBatchWrites: number;
  /** What the person who connected this caller allowed it, on a team's server. */
  access?: Access | undefined;
}

/** What the mode needs to know of an operation. */
export type Action = { effect: Effect; structural: boolean };

export function refusal(
  message: string,
  next = 'Only whoever configures this installation can change that setting.',
): SuppaError {
  return new SuppaError('refused_by_policy', message, next);
}

export const isWrite = ({ effect }: { effect: Effect }): boolean =>
  effect !== 'read' && effect !== 'local';

const READ_ONLY_GRANT = 'The read-only access that was chosen at sign-in';
const DATA_GRANT = 'The access to data alone that was chosen at sign-in';

const WIDER_GRANTS = new Map([
  [READ_ONLY_GRANT, 'The user can connect this server again, and choose to read and write.'],
  [DATA_GRANT, 'The user can connect this server again, and choose to administer too.'],
]);

/** Whether data may be written, and no schema, form or automation. */
export const isDataOnly = ({ mode, access }: Policy): boolean =>
  mode === 'readwrite' || access === 'write';

/** The setting that forbids this action, if one does. */
export function forbiddingSetting(action: Action, policy: Policy): string | undefined {
  if (!isWrite(action)) return undefined;
  if (policy.access === 'read') return READ_ONLY_GRANT;
  if (policy.mode === 'readonly') return 'SUPPA_MODE=readonly';
  if (policy.mode === 'readwrite' && action.structural) return 'SUPPA_MODE=readwrite';
  if (policy.access === 'write' && action.structural) return DATA_GRANT;
  return action.effect === 'delete' && !policy.enableDelete
    ? 'SUPPA_ENABLE_DELETE=false'
    : undefined;
}

export function assertAllowed(what: string, action: Action, policy: Policy): void {
  const setting = forbiddingSetting(action, policy);
  if (setting === undefined) return;
  throw refusal(`${setting} forbids ${what}.`, WIDER_GRANTS.get(setting));
}

export function assertBatchFits(
  rows: number,
  { maxBatchWrites }: Pick<Policy, 'maxBatchWrites'>,
): void {
  if (rows <= maxBatchWrites) return;
  throw new SuppaError(
    'refused_by_policy',
    `SUPPA_MAX_BATCH_WRITES lets one call change or delete ${maxBatchWrites} rows, and this one has ${rows}.`,
    'Take fewer rows, or ask whoever configures this installation to raise that setting.',
  );
}
