import { forAgent } from '../../base/notices.js';
import { entityName, paging, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { getRow } from '../../core/read/read-rows.js';
import { attachedIn, FILE_NAME, fileField, fileFields } from './file-fields.js';

export const listRecordFiles = defineOperation({
  name: 'list_record_files',
  summary: 'List the files attached to a record.',
  toolset: 'files',
  effect: 'read',
  example: { entity_name: 'Deals', record_id: 1 },
  input: {
    entity_name: entityName,
    record_id: recordId,
    field_name: shortText.optional(),
    ...paging(100),
  },
  async run(args, context) {
    const { entity_name: entity, field_name: name } = args;
    const fields =
      name === undefined
        ? await fileFields(context, entity)
        : [await fileField(context, entity, name)];
    const defaults = Object.fromEntries(fields.map((field) => [field.name, FILE_NAME]));
    const record = await getRow(context, entity, args.record_id, { defaults });
    const files = fields.flatMap((field) =>
      attachedIn(record[field.name]).map((file) => ({ ...file, field: field.name })),
    );
    if (files.length === 0)
      context.note(forAgent('empty', `It has no file in ${Object.keys(defaults).join(' or ')}.`));
    return slicePage(context, args, files);
  },
});
