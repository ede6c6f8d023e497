import { forPerson } from '../../base/notices.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { EMPTY_GRAPH } from './edit-graph.js';
import { graphDifferences } from './graph-differences.js';
import { preFlight } from './pre-flight.js';
import {
  automationTarget,
  draftOf,
  isSameGraph,
  readAutomation,
  writeAutomation,
} from './stored-automation.js';

export const publishAutomation = defineOperation({
  name: 'publish_automation',
  summary:
    'Make the draft the version that runs. The preview shows what differs from the published one.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  example: { automation_id: 1 },
  input: { automation_id: recordId },
  async plan({ automation_id }, context) {
    const automation = await readAutomation(context, automation_id);
    const [draft, { published = EMPTY_GRAPH }] = [draftOf(automation), automation];
    await preFlight(context, draft, published);
    const values = context.codecs.automations.publishedRow(
      automation,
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
          values,
          (after) => after.summary.active && isSameGraph(after.published, draft),
        ),
    };
  },
});
