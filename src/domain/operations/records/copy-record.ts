import { SuppaError } from '../../base/errors.js';
import { entityName, flag, recordId } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { onlyRow } from '../../core/operation/plan.js';
import { listProjection } from '../../core/read/default-projection.js';
import { getRow } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { FORMS } from '../../platform/entity-names.js';

export const copyRecord = defineOperation({
  name: 'copy_record',
  summary: 'Duplicate a record, and answer with the copy.',
  toolset: 'records',
  effect: 'create',
  example: { entity_name: 'Deals', record_id: 1 },
  input: {
    entity_name: entityName,
    record_id: recordId,
    copy_files: flag('Also its files'),
    copy_relations: flag('Also its to-many links and tabular-part rows'),
  },
  async plan({ entity_name: entity, record_id: id, copy_files, copy_relations }, context) {
    const schema = await context.schemas.of(entity);
    const source = await getRow(context, entity, id, { defaults: titleProjection(schema) });
    const options = { files: copy_files ?? false, relations: copy_relations ?? false };
    const defaults = await listProjection(context, schema);
    return {
      target: { entity, id, title: titleOf(source, schema, context.language) },
      touches: [{ entity, verb: 'create' }],
      proposed: { copy: options },
      current: null,
      async *steps() {
        if (entity === FORMS)
          throw new SuppaError(
            'conflict',
            'No two forms may have one name, so a form cannot be copied.',
            'Give its elements to create_form under a new name.',
          );
        const copy = onlyRow(yield { kind: 'copy', entity, id, options });
        return getRow(context, entity, copy.id, { defaults });
      },
    };
  },
});
