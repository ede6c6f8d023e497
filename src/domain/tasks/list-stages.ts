import { paging, recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import type { Row } from '../ports/records-api.js';
import { slicePage } from '../query/paging.js';
import { withStatusWord } from '../trimming/stage-status.js';
import { stagesOf } from './stages.js';

export function presentStage({ id, name, status }: Row): Row {
  return { id, ...withStatusWord({ name, status }) };
}

export const listStages = defineOperation({
  name: 'list_stages',
  summary:
    "List a workflow's stages in order. A status is active or inprogress (open), " +
    'completed or cancelled (closed), or deferred.',
  toolset: 'tasks',
  effect: 'read',
  input: { workflow_id: recordId, ...paging(200) },
  async run({ workflow_id, ...window }, context) {
    return slicePage(context, window, (await stagesOf(context, workflow_id)).map(presentStage));
  },
});
