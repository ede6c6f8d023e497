import { textAt } from '../json.js';
import type { Nameable } from '../query/find-by-name.js';
import { where } from '../query/filters.js';

export const USERS: Nameable = {
  entity: 'Users',
  nameField: 'fullName',
  extra: { position: true },
  detail: (user) => textAt(user, 'position'),
};

export const PROJECTS: Nameable = { entity: 'Projects', nameField: 'title' };

export const TASK_TYPES: Nameable = { entity: 'TasksTypes', nameField: 'title' };

/** Workflows and their stages share one entity. A stage is a row that has a workflow. */
export const STAGES: Nameable = {
  entity: 'StageWorkflows',
  nameField: 'name',
  extra: { workflow: { id: true, name: true } },
  detail: (stage) => textAt(stage, 'workflow', 'name'),
  filters: [where('workflow', 'is not null')],
};
