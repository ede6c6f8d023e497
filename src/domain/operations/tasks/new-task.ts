import { idOf, type JsonObject } from '../../base/json.js';
import { recordId, someText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import {
  defaultWorkflow,
  storedLineage,
  type Lineage,
} from '../../core/write/rules/new-task-rule.js';
import { projectId } from './task-names.js';
import { joinValues, taskValueArguments, taskValues } from './task-values.js';

export const newTaskArguments = {
  title: someText,
  ...taskValueArguments,
  parent_id: recordId.optional().describe('Makes it a subtask'),
};

export type NewTask = Arguments<typeof newTaskArguments>;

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
    : await defaultWorkflow(
        context,
        { project: project ?? idOf(own.project), workflow: above?.workflow },
        task.stage,
      );
  const settled =
    project === undefined ? task : { ...task, project: undefined, project_id: project };
  return joinValues(
    { title, parent: parent_id },
    await taskValues(context, { ...settled, workflow_id: workflow }),
  );
}
