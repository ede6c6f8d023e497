import { forPerson } from '../../../base/notices.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Plan } from '../../../core/call/plan.js';
import { lastWrittenBy } from '../../../core/load/earlier-loads.js';
import type { LoadOptions } from '../../../core/load/source.js';
import { planCopy, type Copied } from '../../bulk/copy/plan-copy.js';
import { v1Source } from './v1-source.js';
import { V1_ID } from './v1-table.js';

export interface RecordsRequest {
  entity_names?: string[] | undefined;
  overwrite_newer: boolean;
  if_deleted?: LoadOptions['ifDeleted'];
}

export async function planRecords(
  context: CallContext,
  request: RecordsRequest,
): Promise<Plan<Copied>> {
  const source = await v1Source(context, request.entity_names);
  if (!request.overwrite_newer)
    source.seenAt = (entity, record) =>
      lastWrittenBy(context, 'migrate_records_from_v1', entity, record);
  const copy = await planCopy(context, source, { ifDeleted: request.if_deleted });
  const lacking = source.tables.flatMap((table) =>
    table.lacksKey && table.hasRows ? table.entity : [],
  );
  return {
    ...copy,
    isStamped: true,
    async explain() {
      const explained = await copy.explain?.();
      if (lacking.length === 0) return explained ?? {};
      const [field, entities] = [V1_ID.name, lacking.join(', ')];
      const warning = forPerson(
        'no_undo',
        `It adds the field ${field} to ${entities}, and a run that changes the schema cannot be undone. To keep undo, first add ${field} there as a text field with add_field.`,
        `До ${entities} буде додано поле ${field}, а запуск, що змінює схему, не можна скасувати. Щоб зберегти скасування, спершу додайте там текстове поле ${field} через add_field.`,
      );
      const summary = { ...explained?.summary, adds_id_field_to: lacking };
      return { ...explained, summary, warnings: [warning] };
    },
    async *steps() {
      for (const entity of lacking)
        yield { kind: 'build', action: 'add fields', entity, fields: [V1_ID] };
      return yield* copy.steps();
    },
  };
}
