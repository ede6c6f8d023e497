import type { Values } from '../store/table.js';
import type { Seeder } from './seeder.js';

// Assumed throughout: the platform's automations are not documented.

const node = (id: string, type: string, parameters: Values): Values => ({
  id,
  type,
  parameters,
  position: { x: 0, y: 0 },
});

function chain(...nodes: Values[]): Values {
  const edges = nodes
    .slice(1)
    .map(({ id }, at) => ({ id: `e${at}`, source: nodes[at]?.id, target: id }));
  return { nodes, edges, viewport: { zoom: 1 } };
}

const bigDeal = (value: number): Values =>
  chain(
    node('start', 'trigger.recordCreated', { entity: 'Deals' }),
    node('check', 'logic.condition', { field: 'amount', comparator: '>', value }),
    node('task', 'action.createRecord', {
      entity: 'Tasks',
      values: { title: 'Review {{trigger.title}}' },
    }),
  );

export function seedAutomations(seeder: Seeder): void {
  const automation = seeder.add('Automations', {
    name: 'Review big deals',
    draft: bigDeal(50_000),
    published: bigDeal(100_000),
    isActive: true,
  });
  const weekly = chain(
    node('monday', 'trigger.schedule', { cron: '0 9 * * 1' }),
    node('task', 'action.createRecord', { entity: 'Tasks', values: { title: 'Щотижневий звіт' } }),
  );
  seeder.add('Automations', {
    name: 'Щотижневий звіт',
    draft: weekly,
    published: weekly,
    isActive: true,
  });
  seeder.add('Automations', {
    name: 'Welcome a company',
    draft: chain(node('start', 'trigger.recordCreated', { entity: 'Companies' })),
  });

  for (const [at, error] of [null, 'The assignee has left'].entries()) {
    const status = error ? 'failed' : 'success';
    const run = seeder.add(
      'AutomationRuns',
      { automation, status, triggerPayload: { id: at + 1, amount: 150_000 } },
      { daysAgo: 5 - at },
    );
    for (const nodeId of ['start', 'check'])
      seeder.add('AutomationRunSteps', { run, nodeId, status: 'success' });
    seeder.add('AutomationRunSteps', { run, nodeId: 'task', status, error });
  }
}
