import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { assertUnderstood, graphDifferences } from './graph.js';
import { preFlight } from './pre-flight.js';
import { activeColumnOf, readAutomation, writeAutomation } from './stored-automation.js';

export const publishAutomation = defineOperation({
  name: 'publish_automation',
  summary:
    'Make the draft the version that runs. The preview shows what differs from the published one.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  input: { automation_id: recordId },
  async plan({ automation_id }, context) {
    const automation = await readAutomation(context, automation_id);
    const { table, row, draft, published } = automation;
    const active = activeColumnOf(automation);
    assertUnderstood(row[table.graph]);
    await preFlight(context, draft);
    const values = {
      [active]: true,
      ...(table.published !== undefined && { [table.published]: row[table.graph] }),
    };
    return {
      target: automation.target,
      proposed: { active: true, differences: graphDifferences(published, draft) },
      current: { active: row[active] },
      basis: row,
      warnings: ["How the platform publishes is assumed: see in Suppa's own editor that it runs."],
      steps: () => writeAutomation(context, automation, values),
    };
  },
});
