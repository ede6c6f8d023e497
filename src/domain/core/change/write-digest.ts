import { stringify } from 'safe-stable-stringify';
import { digestOf } from '../../base/text/digest.js';
import { AUTOMATIONS, BLOCKS, FORMS } from '../../platform/entity-names.js';
import type { ChangedRow } from '../call/changed-row.js';
import type { Write } from '../call/plan.js';

/** Blocks, table cells and form elements get random ids, which differ from one run to the next. */
const WITH_RANDOM_IDS = [BLOCKS, FORMS, AUTOMATIONS];
const RANDOM_ID = /^[\da-f]{8}(?:(?:-[\da-f]{4}){3}-[\da-f]{12})?$/;
const ID_KEYS = ['id', 'externalId', 'columnId', 'fieldId'];

export const isRandomId = (key: string, value: unknown): boolean =>
  ID_KEYS.includes(key) && typeof value === 'string' && RANDOM_ID.test(value);

/** Stands for a write with all its values, old and new. */
export function writeDigest(write: Write | ChangedRow): Promise<string> {
  const text = WITH_RANDOM_IDS.includes(write.entity)
    ? stringify(write, (key, value: unknown) => (isRandomId(key, value) ? undefined : value))
    : stringify(write);
  return digestOf(text ?? '');
}
