import { ROWS_AT_ONCE } from '../../base/batches.js';
import { hasCode } from '../../base/errors.js';
import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan, Steps } from '../../core/call/plan.js';
import { rowsById } from '../../core/read/read-rows.js';
import { referenceWarnings } from '../../core/read/references.js';
import { BatchRun } from '../../core/write/batch-run.js';
import { inChunks } from '../../core/write/in-chunks.js';
import type { Refusal } from '../../core/write/refusals.js';
import { undeletable } from '../../core/write/rules/entity-rules.js';
import type { Row } from '../../ports/records-api.js';
import {
  accountFor,
  assertSelects,
  explainBatch,
  selectionArguments,
  selectRows,
  type Accounted,
} from './select-rows.js';

async function* removeRows(run: BatchRun, entity: string, rows: Row[]): Steps<void> {
  if (rows.length === 0) return;
  try {
    yield* run.send(
      rows.map(({ id, updatedAt }) => ({ number: id, updatedAt })),
      (some) => ({
        kind: 'remove',
        entity,
        ids: some.map(({ number }) => number),
        before: some.map(({ updatedAt }) => ({ updatedAt })),
      }),
    );
  } catch (error) {
    // The tenant deleted some of these and not others, which a read afterwards tells apart.
    if (!hasCode(error, 'unconfirmed')) throw error;
  }
}

export const deleteRecords = defineOperation({
  name: 'delete_records',
  summary:
    'Soft-delete many records, chosen by ids or by a filter. The preview has their count and a sample.',
  toolset: 'bulk',
  effect: 'delete',
  gate: 'confirm',
  keywords: 'bulk mass many batch масово багато кілька',
  example: { entity_name: 'Deals', record_ids: '1,2' },
  input: { entity_name: entityName, ...selectionArguments },
  async plan(
    { entity_name: entity, ...selection },
    context,
  ): Promise<Plan<Accounted & { deleted: number }>> {
    assertSelects(selection);
    const selected = await selectRows(context, entity, selection, { updatedAt: true });
    const chosen = selected.rows.map(({ id }) => id);
    const staying = (await undeletable(context, entity, chosen)).map(({ id, reason }) => ({
      row: id,
      reason: `It stays: ${reason}.`,
    }));
    const ids = chosen.filter((id) => !staying.some(({ row }) => row === id));
    return {
      target: { entity, id: null, title: `${ids.length} records` },
      explain: async () => ({
        ...explainBatch(selected, staying),
        warnings: ids.length > 0 ? await referenceWarnings(context, entity, ids) : [],
      }),
      resumable: true,
      async *steps() {
        const run = new BatchRun(context, ids.length);
        const skipped: Refusal[] = [];
        async function* removeChunk(chunk: Row[]): Steps<void> {
          const now = await selected.reread(chunk.map(({ id }) => id));
          skipped.push(...now.refused);
          yield* removeRows(run, entity, now.rows);
        }
        try {
          yield* inChunks(
            context,
            entity,
            ids.map((id) => ({ id })),
            removeChunk,
            ROWS_AT_ONCE,
          );
        } catch (error) {
          throw run.stoppedBy(error);
        }
        const sent = ids.filter((id) => !skipped.some(({ row }) => row === id));
        const checked = context.isRehearsal ? [] : sent;
        const left = [...(await rowsById(context, entity, checked, { defaults: {} })).keys()];
        const refused = left.map(
          (id) =>
            run.refused.find(({ row }) => row === id) ?? {
              row: id,
              reason: 'The tenant left it in place.',
            },
        );
        const account = accountFor(selected, [...staying, ...skipped, ...refused]);
        if (account.failed > 0) context.markIncomplete();
        return { deleted: sent.length - left.length, ...account };
      },
    };
  },
});
