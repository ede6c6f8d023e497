import type { Values } from '../store/table.js';
import { USER } from './people.js';
import type { Seeder } from './seeder.js';
import { PROJECTS } from './task-list.js';
import type { SeedProject, SeedTask } from './task-list.js';

const MENTION_OF_CALLER = `<a class="mention-user" id="mention-${USER.olena}" data-id="${USER.olena}">@Олена Коваль</a>&nbsp;`;

const COMMENTS: [task: string, user: number, daysAgo: number, text: string][] = [
  ['Launch the new home page', USER.annaMiller, 5, 'The mock-ups are ready.'],
  ['Launch the new home page', USER.olena, 4, 'Thanks, they look right to me.'],
  ['Fix the login redirect loop', USER.annaBondar, 3, 'It also happens in Safari.'],
  ['Speed up image delivery', USER.taras, 2, `${MENTION_OF_CALLER}could you review this?`],
  [
    'Імпортувати базу клієнтів',
    USER.ihor,
    1,
    `${MENTION_OF_CALLER}потрібен доступ до старої бази.`,
  ],
];

function seedLookups(seeder: Seeder): void {
  seeder.addEnum('Tasks', 'Tasks.priority', {
    low: ['Low', 'Низький'],
    normal: ['Normal', 'Звичайний'],
    high: ['High', 'Високий'],
    urgent: ['Urgent', 'Терміновий'],
  });
  for (const name of ['backend', 'frontend', 'терміново']) seeder.add('Tags', { name });
  const task = seeder.add('TasksTypes', {
    title: 'Task',
    color: '#3b82f6',
    icon: { id: 11, name: 'check' },
  });
  seeder.add('TasksTypes', {
    title: 'Bug',
    color: '#ef4444',
    icon: { id: 12, name: 'bug' },
    allowedTypes: [task],
  });
  seeder.add('TasksTypes', {
    title: 'Зустріч',
    color: '#a855f7',
    icon: { id: 13, name: 'calendar' },
  });
}

function deadlineOf(seeder: Seeder, { due }: SeedTask): string | null {
  if (due === undefined) return null;
  return due === 0 ? seeder.day(0, 23, 59, 59) : seeder.day(due);
}

function valuesOf(seeder: Seeder, task: SeedTask): Values {
  return {
    title: task.title,
    htmlDescription: task.html ?? null,
    deadline: deadlineOf(seeder, task),
    assignedTo: task.to === undefined ? null : { id: task.to },
    parent: task.parent === undefined ? null : seeder.named('Tasks', task.parent),
    type: seeder.named('TasksTypes', task.type ?? 'Task'),
    priority: seeder.enumValue('Tasks.priority', task.priority ?? 'normal'),
    tags: (task.tags ?? []).map((name) => seeder.named('Tags', name)),
    watchers: (task.watchers ?? []).map((id) => ({ id })),
  };
}

function seedProject(
  seeder: Seeder,
  { title, lead, tasks, workflow: workflowName }: SeedProject,
): void {
  const project = seeder.add('Projects', { title });
  const workflow = seeder.named('StageWorkflows', workflowName);
  tasks.forEach((task, index) => {
    const stage = seeder.find('StageWorkflows', { name: task.stage, workflow: workflow.id });
    const values = { ...valuesOf(seeder, task), project, workflow, stage };
    const added = seeder.add('Tasks', values, { by: lead, daysAgo: 45 - index });
    if (seeder.find('Tasks', { id: added.id }).closedAt !== null) {
      const closedAt = seeder.day(task.due ?? -7, 12);
      seeder.force('Tasks', added, { closedAt, updatedAt: closedAt });
    }
  });
}

function seedDetails(seeder: Seeder): void {
  const owner = seeder.named('Tasks', 'Launch the new home page');
  seeder.force('Tasks', owner, { attachments: [seeder.named('Files', 'redesign-brief.md').id] });
  seeder.add(
    'Checklists',
    { task: owner, title: 'Redirect old addresses', isDone: true },
    { daysAgo: 9 },
  );
  seeder.add('Checklists', { task: owner, title: 'Check analytics' }, { daysAgo: 9 });
  seeder.add(
    'TimeTracking',
    { task: owner, user: { id: USER.taras }, duration: 5400 },
    { daysAgo: 3 },
  );
  seeder.add('TasksApproves', { owner, user: { id: USER.ihor } }, { daysAgo: 9 });
  for (const [task, user, daysAgo, text] of COMMENTS) {
    const comment = {
      owner: seeder.named('Tasks', task),
      user: { id: user },
      content: `<p>${text}</p>`,
    };
    seeder.add('TasksComments', comment, { by: user, daysAgo });
  }
}

export function seedTasks(seeder: Seeder): void {
  seedLookups(seeder);
  for (const project of PROJECTS) seedProject(seeder, project);
  const withoutWorkflow = { title: 'Order office chairs', to: USER.olena, due: 5 };
  seeder.add('Tasks', valuesOf(seeder, withoutWorkflow), { daysAgo: 2 });
  seeder.force('Tasks', seeder.named('Tasks', 'Old sitemap draft'), { deletedAt: seeder.day(-2) });
  seedDetails(seeder);
}
