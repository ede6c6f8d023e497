import type { JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import type { Automation, AutomationSummary, Graph } from '../../ports/automations.js';
import { EMPTY_GRAPH } from './edit-graph.js';
import { graphDifferences } from './graph-differences.js';
import { preFlight } from './pre-flight.js';
import {
  automationTarget,
  draftOf,
  isSameGraph,
  automationArguments,
  namedAutomation,
  writeAutomation,
} from './stored-automation.js';

/** Publishes the draft, in one write with the `changes` to it. */
export async function planPublishing(
  context: PlanContext,
  automation: Automation,
  draft: Graph,
  changes: JsonObject = {},
): Promise<Plan<AutomationSummary>> {
  const { published = EMPTY_GRAPH } = automation;
  await preFlight(context, draft, published);
  const live = context.codecs.automations.publishedRow(
    { ...automation, stored: { ...automation.stored, ...changes } },
    context.calendar.now.toISOString(),
  );
  return {
    target: automationTarget(automation),
    explain: () => ({ summary: { differences: graphDifferences(published, draft) } }),
    warnings: [
      forPerson(
        'assumed',
        "Publishing is inferred from the platform's columns, and only those are read back. See in Suppa's own editor that it runs.",
        'Спосіб публікації виведено зі стовпців платформи, і перевірено буде лише їх. Переконайтеся в редакторі Suppa, що автоматизація працює.',
      ),
    ],
    steps: () =>
      writeAutomation(
        context,
        automation,
        { ...changes, ...live },
        (after) => after.summary.active && isSameGraph(after.published, draft),
      ),
  };
}

export const publishAutomation = defineOperation({
  name: 'publish_automation',
  summary:
    'Make the draft the version that runs. The preview shows what differs from the published one.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  example: { automation_id: 1 },
  positional: ['automation_id'],
  input: automationArguments,
  async plan(args, context) {
    const automation = await namedAutomation(context, args);
    return planPublishing(context, automation, draftOf(automation));
  },
});
