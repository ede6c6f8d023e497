import { where } from '../../../../domain/query/filters.js';
import { STAGES } from '../../../../domain/records/nameables.js';
import {
  COMPLETED,
  isStage,
  OPEN_STATUSES,
  STAGE_FIELDS,
  statusOf,
} from '../../../../domain/tasks/stages.js';
import { IS_OPEN } from '../../../../domain/tasks/task-filters.js';
import { TASK_DETAILS } from '../../../../domain/tasks/task-shape.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';

const STATUSES = [...OPEN_STATUSES, COMPLETED, 'cancelled', 'deferred'];

export const TASK_CHECKS: Check[] = [
  {
    name: 'task-fields',
    belief: 'Tasks have every field that the task tools read and filter by.',
    evidence: 'documented',
    affects: ['get_task', 'search_tasks', 'count_tasks', 'my_work', 'create_task', 'update_task'],
    async run(probe) {
      const rows = await probe.rows('Tasks', { fields: TASK_DETAILS, filters: [IS_OPEN] }, 1);
      const task = need(rows[0], 'This token sees no open task.');
      const absent = Object.keys(TASK_DETAILS).filter((field) => !(field in task));
      verify(absent.length === 0, `A task came without ${absent.join(', ')}.`);
    },
  },
  {
    name: 'stage-statuses',
    belief: `A stage's status is one of ${STATUSES.join(', ')}.`,
    evidence: 'documented',
    affects: [
      'close_task',
      'search_tasks',
      'count_tasks',
      'my_work',
      'list_stages',
      'list_workflows',
    ],
    async run(probe) {
      const query = { fields: STAGE_FIELDS, filters: [where('status', 'is not null')] };
      const stages = (await probe.rows(STAGES.entity, query, 300)).filter(isStage);
      need(stages[0], 'This token sees no stage.');
      const odd = [...new Set(stages.map(statusOf))].filter(
        (status) => !STATUSES.includes(status ?? ''),
      );
      verify(odd.length === 0, `Stages also have the status ${odd.map(String).join(', ')}.`);
    },
  },
];
