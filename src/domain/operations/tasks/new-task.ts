import { unlessRefused } from '../../base/errors.js';
import { idOf, textAt, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { recordId, someText } from '../../core/call/argument-types.js';
import { oncePerCall, type ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { PAGE_SIZE } from '../../core/read/paging.js';
import { getRow } from '../../core/read/read-rows.js';
import { stagesOf } from '../../core/read/stages.js';
import { textsOf } from '../../core/read/titles.js';
import { byId } from './task-filters.js';
import { projectId } from './task-names.js';
import { joinValues, taskValueArguments, taskValues } from './task-values.js';

export const newTaskArguments = {
  title: someText,
  ...taskValueArguments,
  parent_id: recordId.optional().describe('Makes it a subtask'),
};

export type NewTask = Arguments<typeof newTaskArguments>;

/** What a subtask takes from its parent. */
export type Lineage = { project: number | undefined; workflow: number | undefined };

export const lineageOf = ({ project, workflow }: JsonObject): Lineage => ({
  project: idOf(project),
  workflow: idOf(workflow),
});

const storedLineage = oncePerCall(async (context, id: number) =>
  lineageOf(
    await getRow(context, 'Tasks', id, {
      defaults: { project: { id: true }, workflow: { id: true } },
    }),
  ),
);

/** The one that most of the project's tasks have. */
const usualWorkflow = oncePerCall(async (context, project: number): Promise<number | undefined> => {
  const query = {
    filters: byId('project', project),
    groupBy: ['workflow.id'],
    fields: { workflow: { id: true as const } },
  };
  const groups =
    (await unlessRefused(
      context.records.countGroups('Tasks', query, { limit: PAGE_SIZE, offset: 0 }),
    )) ?? [];
  return groups
    .toSorted((a, b) => b.count - a.count)
    .map(({ values }) => idOf(values.workflow))
    .find((id) => id !== undefined);
});

/** Without a workflow a task has no stages, and so cannot be closed. */
async function defaultWorkflow(
  context: ReadContext,
  { stage }: NewTask,
  { project, workflow }: Lineage,
): Promise<number | undefined> {
  const id =
    workflow ?? (project === undefined ? undefined : await usualWorkflow(context, project));
  const stages = id === undefined ? undefined : await unlessRefused(stagesOf(context, id));
  if (stage !== undefined) {
    const { bestMatches } = await import('../../base/text/name-matching.js');
    if (bestMatches(stage, stages ?? [], ({ name }) => textsOf(name)).length === 0)
      return undefined;
  }
  const whose = workflow === undefined ? "most of its project's tasks have" : 'its parent has';
  context.note(
    forAgent(
      'interpreted',
      stages
        ? `With no workflow given, a task takes the one that ${whose}: ${quote(textAt(stages[0], 'workflow', 'name'))}.`
        : 'A task with no workflow cannot be closed until move_task gives it a stage.',
    ),
  );
  return stages && id;
}

/** The values of a new task, as `planCreate` takes them. `parent` is for one whose parent is new too. */
export async function newTaskValues(
  context: ReadContext,
  task: NewTask,
  parent?: Lineage,
): Promise<JsonObject> {
  const { title, parent_id, fields_json: own = {} } = task;
  const above =
    parent ?? (parent_id === undefined ? undefined : await storedLineage(context, parent_id));
  const project =
    'project' in own ? undefined : ((await projectId(context, task)) ?? above?.project);
  const isPlaced =
    (task.workflow_id ?? task.stage_id) !== undefined || 'workflow' in own || 'stage' in own;
  const workflow = isPlaced
    ? task.workflow_id
    : await defaultWorkflow(context, task, {
        project: project ?? idOf(own.project),
        workflow: above?.workflow,
      });
  const settled =
    project === undefined ? task : { ...task, project: undefined, project_id: project };
  return joinValues(
    { title, parent: parent_id },
    await taskValues(context, { ...settled, workflow_id: workflow }),
  );
}
