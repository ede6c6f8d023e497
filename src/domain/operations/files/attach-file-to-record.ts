import { entityName, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { attachmentInput } from './files-to-attach.js';
import { LARGEST_GIVEN_MB } from './given-file.js';
import { planAttach } from './plan-attach.js';

export const attachFileToRecord = defineOperation({
  name: 'attach_file_to_record',
  summary: 'Attach a local file to any record.',
  whenShared: {
    summary: `Attach a file of up to ${LARGEST_GIVEN_MB} MB to any record, from its name and content.`,
  },
  toolset: 'files',
  effect: 'create',
  example: { entity_name: 'Deals', record_id: 1, file_path: 'report.pdf' },
  input: {
    entity_name: entityName,
    record_id: recordId,
    ...attachmentInput,
    field_name: shortText.optional().describe('Needed if there are several file fields'),
  },
  plan: ({ entity_name: entity, record_id: id, field_name: field, ...files }, context) =>
    planAttach(context, { entity, id, field, ...files }),
});
