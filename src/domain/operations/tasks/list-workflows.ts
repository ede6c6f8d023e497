import { idOf, textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { holdsEveryWord } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { STAGES } from '../../core/read/nameables.js';
import { slicePage } from '../../core/read/paging.js';
import { scanRows } from '../../core/read/read-rows.js';
import { isStage, STAGE_FIELDS } from '../../core/read/stages.js';
import type { Row } from '../../ports/records-api.js';
import { presentStage } from './list-stages.js';

type Workflow = { id: number; name: string; stages: Row[] };

async function readWorkflows(context: ReadContext): Promise<Workflow[]> {
  const stages: Row[] = [];
  const query = { filters: STAGES.filters, fields: STAGE_FIELDS };
  for await (const rows of scanRows(context, STAGES.entity, query)) stages.push(...rows);

  const workflows = new Map<number, Workflow>();
  for (const stage of stages.filter(isStage).sort((a, b) => Number(a.order) - Number(b.order))) {
    const id = idOf(stage.workflow) ?? 0;
    const name = textAt(stage, 'workflow', 'name') ?? '';
    const workflow = workflows.get(id) ?? { id, name, stages: [] };
    workflow.stages.push(presentStage(stage));
    workflows.set(id, workflow);
  }
  return [...workflows.values()].sort((a, b) => a.id - b.id);
}

export const listWorkflows = defineOperation({
  name: 'list_workflows',
  summary: 'List task workflows, each with its stages in order.',
  toolset: 'tasks',
  effect: 'read',
  positional: ['name'],
  example: {},
  input: { name: shortText.optional().describe('Part of its name'), ...paging(200) },
  async run({ name = '', ...window }, context) {
    const all = await readWorkflows(context);
    const found = all.filter((workflow) => holdsEveryWord(workflow.name, name));
    if (all.length === 0) {
      context.note(
        forAgent(
          'empty',
          (await hiddenFromKey(context, STAGES.entity)) ?? 'You can see no workflow.',
        ),
      );
    } else if (found.length === 0) {
      context.note(
        forAgent('empty', `None of the ${all.length} workflows has ${quote(name)} in its name.`),
      );
    }
    return slicePage(context, window, found);
  },
});
