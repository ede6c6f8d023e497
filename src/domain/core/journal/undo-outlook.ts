import { unlessRefused } from '../../base/errors.js';
import { entriesOf, objectOr } from '../../base/json.js';
import type { CallContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import type { Plan } from '../call/plan.js';
import { SCHEMA_TOOLSETS } from '../call/toolsets.js';
import { slotsOf } from '../read/slots.js';
import { encryptedGap } from './before-images.js';
import { schemaImages } from './schema-images.js';

export const JOURNAL_IS_OFF = 'The journal is off (SUPPA_JOURNAL).';
export const ON_SCHEMA = 'It changes the schema in a way that has no undo.';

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

/** Why no change that this operation makes can be undone, if none can. */
export function whyFinal({ toolset, undoable }: Operation): string | undefined {
  if (undoable === false) return 'Its operation has no undo.';
  return !undoable && SCHEMA_TOOLSETS.includes(toolset) ? ON_SCHEMA : undefined;
}

/** What a preview has to say about undo. It says nothing where undo will work. */
export async function undoOutlook(
  context: CallContext,
  operation: Operation,
  plan: Plan,
): Promise<string | undefined> {
  const cannot = (reason: string): string => `This change cannot be undone. ${reason}`;
  const reason = context.journal ? whyFinal(operation) : JOURNAL_IS_OFF;
  if (reason !== undefined) return cannot(reason);
  const build = plan.foreseen?.find((write) => write.kind === 'build');
  if (build) {
    const images = await schemaImages(context, build);
    return images ? images.find((image) => image.kind === 'gap')?.reason : cannot(ON_SCHEMA);
  }
  const encrypted = await encryptedIn(context, plan);
  return encrypted.length > 0 ? encryptedGap(encrypted) : undefined;
}
