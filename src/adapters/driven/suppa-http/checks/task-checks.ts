import { hasCode, toSuppaError } from '../../../../domain/base/errors.js';
import { idOf, textAt } from '../../../../domain/base/json.js';
import { STAGES } from '../../../../domain/core/read/nameables.js';
import {
  COMPLETED,
  isStage,
  OPEN_STATUSES,
  STAGE_FIELDS,
  statusOf,
} from '../../../../domain/core/read/stages.js';
import { PERSON, TASK_DETAILS } from '../../../../domain/operations/tasks/task-shape.js';
import { anyOf, conditionsIn, where, type Filter } from '../../../../domain/platform/filters.js';
import type { Projection } from '../../../../domain/platform/projection.js';
import type { Row } from '../../../../domain/ports/records-api.js';
import type { Check } from './check.js';
import { need, verify } from './findings.js';
import type { Probe } from './probe.js';
import { NO_SUCH_ID } from './probe.js';

const STATUSES = [...OPEN_STATUSES, COMPLETED, 'cancelled', 'deferred'];

const TASK_LISTS = ['search_tasks', 'count_tasks', 'my_work'];

async function someTask(probe: Probe, fields: Projection, ...filters: Filter[]): Promise<Row> {
  return need(
    (await probe.rows('Tasks', { fields, filters }, 1))[0],
    'This token sees no such task.',
  );
}

async function verifyMatch(
  probe: Probe,
  { id }: Row,
  filter: Filter,
  wanted = true,
): Promise<void> {
  const rows = await probe.rows('Tasks', { filters: [where('id', '=', id), filter] });
  const comparators = conditionsIn([filter]).map(
    ({ field, comparator }) => `${field} ${comparator}`,
  );
  verify(
    rows.length === Number(wanted),
    `The filter on ${comparators.join(', ')} gave a wrong answer.`,
  );
}

export const TASK_CHECKS: Check[] = [
  {
    name: 'relation-filters',
    belief: 'A relation compares by a path, or itself with {id}, and in takes a list of those.',
    evidence: 'documented',
    affects: [...TASK_LISTS, 'search_records'],
    async run(probe) {
      const task = await someTask(
        probe,
        { stage: { id: true, name: true } },
        where('stage.name', 'is not null'),
      );
      const [id = 0, name = ''] = [idOf(task.stage), textAt(task, 'stage', 'name')];
      await verifyMatch(probe, task, where('stage.id', '=', id));
      await verifyMatch(probe, task, where('stage.id', 'in', [id]));
      await verifyMatch(probe, task, where('stage.name', '=', name));
      await verifyMatch(probe, task, where('stage.name', 'in', [name]));
      await verifyMatch(probe, task, where('stage', '=', { id }));
      await verifyMatch(probe, task, where('stage', 'in', [{ id }]));
      await verifyMatch(probe, task, where('stage', 'in', [{ id: NO_SUCH_ID }]), false);
      await verifyMatch(probe, task, where('stage', 'is not null'));
    },
  },
  {
    name: 'excluding-relations',
    belief:
      'A relation compares with {id} by != and "not in" too, and a path leads to its deletedAt.',
    evidence: 'assumed',
    affects: [...TASK_LISTS, 'search_records', 'update_records', 'delete_records'],
    async run(probe) {
      const task = await someTask(probe, { stage: { id: true } }, where('stage', 'is not null'));
      const [own, other] = [{ id: idOf(task.stage) ?? 0 }, { id: NO_SUCH_ID }];
      await verifyMatch(probe, task, where('stage', '!=', other));
      await verifyMatch(probe, task, where('stage', '!=', own), false);
      await verifyMatch(probe, task, where('stage', 'not in', [other]));
      await verifyMatch(probe, task, where('stage', 'not in', [own, other]), false);
      await verifyMatch(probe, task, where('stage.deletedAt', 'is null'));
      await verifyMatch(probe, task, where('id', 'not in', [task.id]), false);
    },
  },
  {
    name: 'empty-relations',
    belief: 'A task with no stage is found by "stage is null", also beside a choice on its stage.',
    evidence: 'assumed',
    affects: TASK_LISTS,
    async run(probe) {
      const noStage = where('stage', 'is null');
      const task = await someTask(probe, { stage: true }, noStage);
      verify(task.stage === null, 'A task with a stage was found.');
      await verifyMatch(probe, task, anyOf(where('stage', 'in', [{ id: NO_SUCH_ID }]), noStage));
    },
  },
  {
    name: 'time-filters',
    belief: 'A time compares with <, <=, > and >= against ISO text.',
    evidence: 'documented',
    affects: TASK_LISTS,
    async run(probe) {
      const task = await someTask(probe, { createdAt: true });
      const later = new Date(Date.parse(textAt(task, 'createdAt') ?? '') + 1000).toISOString();
      for (const comparator of ['<', '<=', '>', '>='] as const)
        await verifyMatch(
          probe,
          task,
          where('createdAt', comparator, later),
          comparator.startsWith('<'),
        );
    },
  },
  {
    name: 'comment-search',
    belief:
      'Comments can be narrowed to live tasks, and like on their content is obeyed or else refused.',
    evidence: 'assumed',
    affects: ['my_work', 'get_comments'],
    async run(probe) {
      const filters = [where('owner', 'is not null'), where('owner.deletedAt', 'is null')];
      const fields: Projection = { content: true, owner: { id: true }, user: PERSON };
      const [comment] = await probe.rows('TasksComments', {
        filters,
        fields,
        includeDeletedRelations: true,
      });
      need(comment, 'This token sees no comment.');
      const found = await probe
        .rows('TasksComments', { filters: [where('content', 'like', '%zzqxj0nobody%')] })
        .catch((error: unknown) =>
          hasCode(error, 'tenant_refused') ? [] : Promise.reject(toSuppaError(error)),
        );
      verify(found.length === 0, 'Nonsense matched a comment.');
    },
  },
  {
    name: 'task-fields',
    belief:
      'Tasks have every field that the task tools read. The notes name them, but no client asks for them all.',
    evidence: 'assumed',
    affects: ['get_task', 'search_tasks', 'count_tasks', 'my_work', 'create_task', 'update_task'],
    async run(probe) {
      const task = await someTask(probe, TASK_DETAILS);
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
