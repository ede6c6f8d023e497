import type { Seeder } from './seeder.js';

/** Stage names in order, each with its status. Both workflows have a stage named Review. */
const WORKFLOWS = {
  Development: {
    Backlog: 'active',
    'In Progress': 'inprogress',
    Review: 'inprogress',
    'On Hold': 'deferred',
    Done: 'completed',
    Cancelled: 'cancelled',
  },
  Продажі: {
    Нова: 'active',
    'В роботі': 'inprogress',
    Review: 'inprogress',
    Завершено: 'completed',
    Скасовано: 'cancelled',
  },
};

const COLORS: Record<string, string> = {
  active: '#94a3b8',
  inprogress: '#3b82f6',
  deferred: '#f59e0b',
  completed: '#22c55e',
  cancelled: '#ef4444',
};

export function seedWorkflows(seeder: Seeder): void {
  seeder.addEnum('StageWorkflows', 'StageWorkflows.status', {
    active: ['Active', 'Активна'],
    inprogress: ['In progress', 'В роботі'],
    deferred: ['Deferred', 'Відкладена'],
    completed: ['Completed', 'Завершена'],
    cancelled: ['Cancelled', 'Скасована'],
  });
  for (const [workflowName, stages] of Object.entries(WORKFLOWS)) {
    const workflow = seeder.add('StageWorkflows', { name: workflowName });
    Object.entries(stages).forEach(([name, value], index) => {
      const status = seeder.enumValue('StageWorkflows.status', value);
      seeder.add('StageWorkflows', {
        name,
        workflow,
        status,
        order: index + 1,
        color: COLORS[value],
      });
    });
  }
}
