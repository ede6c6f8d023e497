import { textAt } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { Nameable } from './find-by-name.js';

export const USERS: Nameable = {
  entity: 'Users',
  nameField: 'fullName',
  isPerson: true,
  extra: { position: true },
  detail: (user) => textAt(user, 'position'),
};

export const PROJECTS: Nameable = { entity: 'Projects', nameField: 'title' };

export const TASKS: Nameable = {
  entity: 'Tasks',
  nameField: 'title',
  needsWholeName: true,
  extra: { stage: { name: true } },
  detail: (task) => textAt(task, 'stage', 'name'),
};

export const DOCS: Nameable = { entity: 'Docs', nameField: 'title', needsWholeName: true };

export const PAGES: Nameable = {
  entity: 'Pages',
  nameField: 'title',
  needsWholeName: true,
  extra: { doc: { title: true } },
  detail: (page) => textAt(page, 'doc', 'title'),
};

export const TASK_TYPES: Nameable = { entity: 'TasksTypes', nameField: 'title' };

/** Workflows and their stages share one entity. A stage is a row that has a workflow. */
export const STAGES: Nameable = {
  entity: 'StageWorkflows',
  nameField: 'name',
  extra: { workflow: { id: true, name: true } },
  detail: (stage) => textAt(stage, 'workflow', 'name'),
  filters: [where('workflow', 'is not null')],
};
