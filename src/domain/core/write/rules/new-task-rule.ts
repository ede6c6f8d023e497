import { unlessRefused } from '../../../base/errors.js';
import { idOf, textAt, type JsonObject } from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import { quote } from '../../../base/text/quote.js';
import { where } from '../../../platform/filters.js';
import { oncePerCall, type ReadContext } from '../../call/call-context.js';
import { PAGE_SIZE } from '../../read/paging.js';
import { getRow } from '../../read/read-rows.js';
import { stagesOf } from '../../read/stages.js';
import { textsOf } from '../../read/titles.js';

/** What a subtask takes from its parent. */
export type Lineage = { project: number | undefined; workflow: number | undefined };

export const lineageOf = ({ project, workflow }: JsonObject): Lineage => ({
  project: idOf(project),
  workflow: idOf(workflow),
});

export const storedLineage = oncePerCall(async (context, id: number) =>
  lineageOf(
    await getRow(context, 'Tasks', id, {
      defaults: { project: { id: true }, workflow: { id: true } },
    }),
  ),
);

/** The one that most tasks have: those of a project, or for 0 all of them. */
const usualWorkflow = oncePerCall(async (context, project: number): Promise<number | undefined> => {
  const query = {
    filters: project === 0 ? [] : [where('project.id', '=', project)],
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

/**
 * The workflow of a task that is given none, since without one it could not be closed. Nothing, if
 * that workflow lacks the `stage` that the task is to have.
 */
export async function defaultWorkflow(
  context: ReadContext,
  { project, workflow }: Lineage,
  stage?: string,
): Promise<number | undefined> {
  const ofProject = workflow ?? (project && (await usualWorkflow(context, project)));
  // A stage's name is too weak a reason to choose among all the tenant's workflows.
  const ofTenant = (): Promise<number | undefined> =>
    context.schemas.usualWorkflow(() => usualWorkflow(context, 0));
  const id = ofProject ?? (stage === undefined ? await ofTenant() : undefined);
  const stages = id === undefined ? undefined : await unlessRefused(stagesOf(context, id));
  if (stage !== undefined) {
    const { bestMatches } = await import('../../../base/text/name-matching.js');
    if (bestMatches(stage, stages ?? [], ({ name }) => textsOf(name)).length === 0)
      return undefined;
  }
  const whose = workflow
    ? 'its parent has'
    : `most ${ofProject ? "of its project's " : ''}tasks have`;
  context.note(
    forAgent(
      'interpreted',
      stages
        ? `With no workflow given, a task takes the one that ${whose}: ${quote(textAt(stages[0], 'workflow', 'name'))}.`
        : 'No workflow could be chosen for the task, so it has no stage until move_task gives it one.',
    ),
  );
  return stages && id;
}

/** What a new task's parent passes on, as far as the task's own values leave it open. */
export async function lineageFor(context: ReadContext, values: JsonObject): Promise<Lineage> {
  const parent = idOf(values.parent);
  const above = parent === undefined ? undefined : await storedLineage(context, parent);
  const project = 'project' in values ? idOf(values.project) : above?.project;
  return { project, workflow: above?.workflow };
}

/** The project and the workflow that a new task takes where it is given none. */
export async function placeNewTask(context: ReadContext, values: JsonObject): Promise<JsonObject> {
  const isPlaced = 'workflow' in values || 'stage' in values;
  if (isPlaced && 'project' in values) return {};
  const lineage = await lineageFor(context, values);
  const workflow = isPlaced ? undefined : await defaultWorkflow(context, lineage);
  return {
    ...(lineage.project !== undefined && { project: { id: lineage.project } }),
    ...(workflow !== undefined && { workflow: { id: workflow } }),
  };
}
