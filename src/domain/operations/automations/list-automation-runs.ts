import { fold } from '../../base/text/names.js';
import { paging, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listingPage } from '../../core/read/read-listing.js';
import { readAutomation } from './stored-automation.js';

export const listAutomationRuns = defineOperation({
  name: 'list_automation_runs',
  summary: 'List the runs of an automation, newest first.',
  toolset: 'automations',
  effect: 'read',
  example: { automation_id: 1 },
  input: {
    automation_id: recordId,
    status: shortText.optional().describe('success, error, running…'),
    ...paging(),
  },
  async run({ automation_id: id, status, ...window }, context) {
    await readAutomation(context, id);
    // People say "failed" for what the platform calls "error".
    const statuses =
      status === undefined ? undefined : fold(status) === 'failed' ? [status, 'error'] : [status];
    return listingPage(
      context,
      context.codecs.automations.runs({ automationId: id, statuses }),
      window,
    );
  },
});
