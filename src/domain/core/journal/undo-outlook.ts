import { unlessRefused } from '../../base/errors.js';
import { entriesOf, objectOr } from '../../base/json.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import type { Plan } from '../call/plan.js';
import { SCHEMA_TOOLSETS } from '../call/toolsets.js';
import { slotsOf } from '../read/slots.js';
import { encryptedGap } from './before-images.js';
import { DECLARED_FINAL, LARGEST_CHANGE, ON_SCHEMA, TOO_LARGE } from './recorder.js';

export const JOURNAL_IS_OFF = 'The journal is off (SUPPA_JOURNAL).';

async function encryptedIn(
  context: CallContext,
  { target, proposed, current, overwrites }: Plan,
): Promise<string[]> {
  if (current === null) return [];
  const values = overwrites
    ? Object.fromEntries(overwrites.flatMap((one) => entriesOf(one.values)))
    : objectOr(proposed);
  const fields = (await unlessRefused(context.schemas.of(target.entity)))?.fields ?? [];
  const written = Object.fromEntries(
    entriesOf(values).filter(([name]) => fields.some((field) => field.name === name)),
  );
  const slots = (await unlessRefused(slotsOf(context, target.entity, written))) ?? [];
  return slots.filter(({ field }) => field.isEncrypted).map(({ name }) => name);
}

/** What a preview has to say about undo. It says nothing where undo will work. */
export async function undoOutlook(
  context: CallContext,
  { toolset, undoable }: Operation,
  plan: Plan,
): Promise<string | undefined> {
  const cannot = (reason: string): string => `This change cannot be undone. ${reason}`;
  if (!context.journal) return cannot(JOURNAL_IS_OFF);
  if (undoable === false) return cannot(DECLARED_FINAL);
  if (!undoable && SCHEMA_TOOLSETS.includes(toolset)) return cannot(ON_SCHEMA);
  const size = JSON.stringify(plan.overwrites ?? [plan.proposed, plan.current, plan.basis]).length;
  if (size > LARGEST_CHANGE) return cannot(TOO_LARGE);
  const encrypted = await encryptedIn(context, plan);
  return encrypted.length > 0 ? encryptedGap(encrypted) : undefined;
}
