import {
  entityName,
  localPaths,
  recordId,
  shortText,
} from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { planAttach } from './plan-attach.js';

export const attachFileToRecord = defineOperation({
  name: 'attach_file_to_record',
  summary: 'Attach a local file to any record.',
  toolset: 'files',
  effect: 'create',
  needs: ['disk'],
  example: { entity_name: 'Deals', record_id: 1, file_path: 'report.pdf' },
  input: {
    entity_name: entityName,
    record_id: recordId,
    file_path: localPaths,
    field_name: shortText.optional().describe('Needed if there are several file fields'),
  },
  plan: ({ entity_name: entity, record_id: id, field_name: field, file_path: paths }, context) =>
    planAttach(context, { entity, id, field, paths }),
});
