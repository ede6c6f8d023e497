import { hasCode, SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { entityName, recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { findRow, getRow } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { deletedAlong, unrestorable } from '../../core/write/rules/entity-rules.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

const UNSEEN = forPerson(
  'left_out',
  'This tenant did not show deleted rows, so the record could not be read before its restore.',
  'Suppa не показала видалених записів, тож прочитати запис перед відновленням не вдалося.',
);

/** The record, or nothing where the tenant ignores the assumed way to ask for deleted rows. */
async function readDeleted(
  context: ReadContext,
  entity: string,
  id: number,
  defaults: Projection,
): Promise<Row | undefined> {
  try {
    return await getRow(context, entity, id, { defaults, deletedScope: 'all' });
  } catch (missing) {
    if (!hasCode(missing, 'not_found')) throw missing;
    const showsDeleted = await findRow(context, entity, {
      defaults: {},
      deletedScope: 'deleted',
    }).then(
      () => true,
      (error: unknown) => !hasCode(error, 'unconfirmed'),
    );
    if (showsDeleted) throw missing;
    return undefined;
  }
}

export const restoreRecord = defineOperation({
  name: 'restore_record',
  summary: 'Bring back a soft-deleted record of any entity, a task (entity Tasks) included.',
  toolset: 'records',
  effect: 'change',
  gate: 'confirm',
  example: { entity_name: 'Tasks', record_id: 15 },
  input: { entity_name: entityName, record_id: recordId },
  async plan({ entity_name: entity, record_id: id }, context) {
    const schema = await context.schemas.of(entity);
    const named = titleProjection(schema);
    await context.claim(entity, [id]);
    const row = await readDeleted(context, entity, id, { ...named, deletedAt: true });
    if (row?.deletedAt === null) {
      throw new SuppaError('conflict', `${entity} ${id} is not deleted.`, 'get_record reads it.');
    }
    const [obstacle] = await unrestorable(context, entity, [id]);
    if (obstacle)
      throw new SuppaError(
        'conflict',
        `${entity} ${id} cannot be restored: ${obstacle.reason}.`,
        'Rename the other one first.',
      );
    const along = row ? await deletedAlong(context, entity, [id]) : [];
    return {
      target: { entity, id, title: row ? titleOf(row, schema, context.language) : null },
      warnings: row ? [] : [UNSEEN],
      async *steps() {
        yield { kind: 'restore', entity, ids: [id] };
        for (const rows of along) yield { kind: 'restore', ...rows };
        if (context.isRehearsal) return { id, restored: true };
        return { ...(await getRow(context, entity, id, { defaults: named })), restored: true };
      },
    };
  },
});
