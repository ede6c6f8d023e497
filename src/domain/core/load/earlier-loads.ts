import { textAt } from '../../base/json.js';
import type { WriteStamp } from '../../ports/journal.js';
import type { Row } from '../../ports/records-api.js';
import { oncePerCall, type HistoryContext } from '../call/call-context.js';
import { changesHere } from '../journal/change.js';

/** The records that were made by a change which was then undone, and not restored since. Nobody has chosen to delete those. */
export const undoneRecords = oncePerCall(async (context: HistoryContext, entity: string) => {
  const [ids, restored] = [new Set<number>(), new Set<number>()];
  for await (const { state, writes } of context.journal ? changesHere(context) : [])
    for (const write of writes.filter((one) => one.entity === entity)) {
      if (state === 'applied' && write.kind === 'restore')
        for (const id of write.ids) restored.add(id);
      if (state !== 'applied') for (const id of write.created) if (!restored.has(id)) ids.add(id);
    }
  return ids;
});

const stampsOf = oncePerCall(async (context: HistoryContext, operation: string, entity: string) => {
  const stamps: WriteStamp[] = [];
  for await (const change of context.journal ? changesHere(context) : [])
    if (change.operation === operation)
      stamps.push(...change.stamps.filter((stamp) => stamp.entity === entity));
  return stamps;
});

/**
 * When this operation last wrote to a record, by the tenant's clock. A write that the journal does
 * not have passes for somebody's edit, which errs on the side of keeping it.
 */
export async function lastWrittenBy(
  context: HistoryContext,
  operation: string,
  entity: string,
  { id, createdAt }: Row,
): Promise<number> {
  const own = (await stampsOf(context, operation, entity)).filter(({ ids = [] }) =>
    ids.some(([first, last]) => first <= id && id <= last),
  );
  const times = [textAt(createdAt), ...own.map(({ updatedAt }) => updatedAt)];
  return Math.max(...times.map((time) => Date.parse(time ?? '') || 0));
}
