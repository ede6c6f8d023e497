import { forPerson, type Wording } from '../../base/notices.js';
import type { HistoryContext } from '../call/call-context.js';
import type { Operation } from '../call/define-operation.js';
import type { Plan } from '../call/plan.js';
import { SCHEMA_TOOLSETS } from '../call/toolsets.js';
import {
  encryptedGap,
  JOURNAL_IS_OFF,
  NOT_UNDOABLE,
  ON_SCHEMA,
  SCHEMA_STAYS,
} from '../journal/no-undo.js';
import { gapsOf, schemaImage } from '../journal/schema-images.js';
import type { ChangeSet } from './change-set.js';

export interface UndoOutlook {
  /** Why no part of the change can be undone. */
  final: Wording | undefined;
  /** What a preview has to say about undo. It says nothing where undo will work. */
  warning: Wording | undefined;
  /** Whether it replaces values that undo could not bring back. */
  destroys: boolean;
}

function whyFinal(
  { journal }: HistoryContext,
  { toolset, undoable }: Operation,
  { undoTakes }: Plan,
  { builds, requests, isAnnounced }: ChangeSet,
): Wording | undefined {
  if (!journal) return JOURNAL_IS_OFF;
  if (undoable === false) return NOT_UNDOABLE;
  if (undoTakes) return undefined;
  // Old values go by their fields' names and rules, so a reshaping is undone only if no record changes with it.
  const reshapes = builds.some(
    ({ action }) => requests > builds.length || !action.startsWith('update'),
  );
  return reshapes || isAnnounced || (!undoable && SCHEMA_TOOLSETS.includes(toolset))
    ? ON_SCHEMA
    : undefined;
}

export async function undoOutlook(
  context: HistoryContext,
  operation: Operation,
  plan: Plan,
  change: ChangeSet,
): Promise<UndoOutlook> {
  const final = whyFinal(context, operation, plan, change);
  const { overwrites, overwrittenSecrets } = change.values;
  if (final) {
    const warning = forPerson(
      'no_undo',
      `This change cannot be undone. ${final.text}`,
      `Цю зміну не можна буде скасувати. ${final.uk ?? ''}`,
    );
    return { final, warning: change.isEmpty ? undefined : warning, destroys: overwrites };
  }
  if (overwrittenSecrets.size > 0)
    return { final, warning: encryptedGap([...overwrittenSecrets]), destroys: overwrites };
  if (plan.undoTakes === 'records') return { final, warning: SCHEMA_STAYS, destroys: false };
  const [build] = change.builds;
  const image = build && (await schemaImage(context, build));
  return { final, warning: image && gapsOf(image)[0], destroys: false };
}
