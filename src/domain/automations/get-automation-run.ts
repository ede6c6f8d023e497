import { omitKeys } from '../json.js';
import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { getRow } from '../query/read-rows.js';
import { columnOf, projectionOfColumns } from './find-tables.js';
import { runTable, stepsOfRun } from './runs.js';

export const getAutomationRun = defineOperation({
  name: 'get_automation_run',
  summary: "Get one run with its trigger payload and each node's step, the failing one first.",
  toolset: 'automations',
  effect: 'read',
  input: { run_id: recordId },
  async run({ run_id }, context) {
    const { schema, automation, summary } = await runTable(context);
    const payload = columnOf(schema, ['triggerPayload', 'payload', 'trigger', 'input'], 'json');
    const json = projectionOfColumns(payload, columnOf(schema, ['steps'], 'json'));
    const run = await getRow(context, schema.name, run_id, {
      defaults: { ...summary, ...json, [automation]: { id: true } },
    });
    const steps = await stepsOfRun(context, run, schema);
    if (payload !== undefined && !(payload in run))
      context.note('Payloads are left out. SUPPA_DENIED_ENTITIES does that, as they copy records.');
    return {
      ...omitKeys(run, Object.keys(json)),
      id: run.id,
      trigger_payload: run[payload ?? ''] ?? null,
      steps,
    };
  },
});
