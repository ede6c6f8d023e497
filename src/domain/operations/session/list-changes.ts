import type { JsonObject } from '../../base/json.js';
import { paging } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { changesHere, type Change } from '../../core/journal/change.js';
import { readPage } from '../../core/read/paging.js';

async function summaryOf({ schemas }: ReadContext, change: Change): Promise<JsonObject> {
  const { id, time, operation, target, undoes, state, finalBecause, isDoubtful, writes } = change;
  const rows = new Set(
    writes.flatMap((write) =>
      ('id' in write ? [write.id] : 'ids' in write ? write.ids : write.created).map(
        (row) => `${write.entity} ${row}`,
      ),
    ),
  );
  const fields = new Set<string>();
  for (const write of writes)
    for (const name of write.kind === 'update' ? Object.keys(write.after) : [])
      if (!fields.has(name) && !(await schemas.hides(write.entity, name))) fields.add(name);
  return {
    change_id: id,
    time,
    operation,
    entity: target.entity,
    id: target.id ?? (rows.size === 1 ? writes[0]?.created[0] : undefined),
    title: target.title ?? undefined,
    rows: finalBecause === undefined && rows.size > 0 ? rows.size : undefined,
    fields: fields.size > 0 ? [...fields] : undefined,
    state,
    undoes,
    ...(change.isOpen ? { running: true } : isDoubtful && { outcome_unknown: true }),
    cannot_undo: finalBecause,
  };
}

export const listChanges = defineOperation({
  name: 'list_changes',
  summary: 'List the changes made from this machine on this tenant, the newest first, for undo.',
  toolset: 'session',
  effect: 'local',
  needs: ['journal'],
  example: {},
  input: paging(),
  run: (window, context) =>
    readPage(context, window, async ({ limit, offset }) => {
      const rows: JsonObject[] = [];
      for await (const change of changesHere(context)) {
        if (rows.push(await summaryOf(context, change)) >= offset + limit) break;
      }
      return rows.slice(offset);
    }),
});
