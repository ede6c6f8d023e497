import { paging, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { stagesOf } from '../../core/read/stages.js';
import { withStatusWord } from '../../core/trimming/stage-status.js';
import type { Row } from '../../ports/records-api.js';

export function presentStage({ id, name, status }: Row): Row {
  return { id, ...withStatusWord({ name, status }) };
}

export const listStages = defineOperation({
  name: 'list_stages',
  summary:
    "List a workflow's stages in order. A status is active or inprogress (open), " +
    'completed or cancelled (closed), or deferred. ' +
    'To add a stage, use create_record on StageWorkflows with name, workflow, status and order.',
  keywords: 'add new stage column додати нову стадію етап',
  toolset: 'tasks',
  effect: 'read',
  example: { workflow_id: 1 },
  input: { workflow_id: recordId, ...paging(200) },
  async run({ workflow_id, ...window }, context) {
    return slicePage(context, window, (await stagesOf(context, workflow_id)).map(presentStage));
  },
});
