import { textAt, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listedItem, readListing } from '../../core/read/read-listing.js';

const hasFailed = ({ error, status }: JsonObject): boolean =>
  Boolean(error) || /fail|error/i.test(textAt(status) ?? '');

export const getAutomationRun = defineOperation({
  name: 'get_automation_run',
  summary: "Get one run with its trigger payload and each node's step, the failing one first.",
  toolset: 'automations',
  effect: 'read',
  example: { run_id: 2 },
  input: { run_id: recordId },
  async run({ run_id }, context) {
    const codec = context.codecs.automations;
    const run = await listedItem(context, codec.runs(), run_id);
    const [details] = await readListing(context, codec.runDetails(run_id), { limit: 1 });
    if (!details) context.note(forAgent('empty', 'The tenant keeps no steps of this run.'));
    if (details?.isWithheld)
      context.note(
        forAgent(
          'left_out',
          'The steps and the payload are left out. SUPPA_DENIED_ENTITIES or SUPPA_DENIED_FIELDS does that, as they copy records.',
        ),
      );
    const steps = details?.steps ?? [];
    return {
      ...run,
      trigger_payload: details?.triggerPayload ?? null,
      steps: [...steps.filter(hasFailed), ...steps.filter((step) => !hasFailed(step))],
    };
  },
});
