import type { Values } from '../store/table.js';
import type { Seeder } from './seeder.js';
import { type Reference } from './seeder.js';

// Documented: the columns and their shapes. Made up: the parameters, and the names of outputs.

type Node = Values & { id: string };

const node = (id: string, type: string, parameters: Values): Node => ({
  id,
  type,
  parameters,
  position: { x: 0, y: 0 },
});

const to = (id: string): Values[] => [{ node: id, index: 0 }];

const newTask = (title: string): Node =>
  node('task', 'entityCreate', { entityName: 'Tasks', values: { title } });

const bigDeal = (value: number): Node[] => [
  node('start', 'triggerEntity', { entityName: 'Deals', event: 'insert' }),
  node('check', 'if', { field: 'amount', comparator: '>', value }),
  newTask('={{ "Review " + $trigger.title }}'),
  node('mail', 'emailSend', { to: 'sales@example.com', subject: 'A small deal' }),
];

function seedRun(seeder: Seeder, workflow: Reference, deal: number, error: string | null): void {
  const [startedAt, finishedAt] = [seeder.day(deal - 6, 10), seeder.day(deal - 6, 10, 0, 2)];
  const status = error ? 'error' : 'success';
  const run = {
    mode: 'trigger',
    retryCount: 0,
    triggerEvent: 'insert',
    triggerEntityName: 'Deals',
  };
  const execution = seeder.add(
    'AutomationWorkflowExecute',
    { ...run, workflow, status, error, startedAt, finishedAt },
    { daysAgo: 6 - deal },
  );
  const triggerPayload = { id: deal, amount: 150_000 };
  const step = { status: 'success', startedAt, finishedAt };
  seeder.add('AutomationWorkflowExecuteData', {
    execution,
    executionState: { triggerPayload },
    runData: [
      { nodeId: 'start', ...step, data: triggerPayload },
      { nodeId: 'check', ...step, data: { result: true } },
      { nodeId: 'task', ...step, status, error },
    ],
  });
}

export function seedAutomations(seeder: Seeder): void {
  const stored = (nodes: Node[]): unknown =>
    seeder.tenant.speaks('keyed-nodes')
      ? Object.fromEntries(nodes.map((one) => [one.id, one]))
      : nodes;
  const published = (nodes: Node[], connections: Values, draft = nodes): Values => ({
    nodes: stored(draft),
    connections,
    settings: { timezone: 'Europe/Kyiv' },
    activeNodes: stored(nodes),
    activeConnections: connections,
    activeSettings: { timezone: 'Europe/Kyiv' },
    isActive: true,
    hasUnpublishedChanges: draft !== nodes,
    publishedAt: seeder.day(-30),
  });
  const branches = { start: { main: to('check') }, check: { true: to('task'), false: to('mail') } };
  const review = seeder.add('AutomationWorkflow', {
    name: 'Review big deals',
    ...published(bigDeal(100_000), branches, bigDeal(50_000)),
  });
  const weekly = [
    node('monday', 'triggerSchedule', { cron: '0 9 * * 1' }),
    newTask('Щотижневий звіт'),
  ];
  seeder.add('AutomationWorkflow', {
    name: 'Щотижневий звіт',
    ...published(weekly, { monday: { main: to('task') } }),
  });
  seeder.add('AutomationWorkflow', {
    name: 'Welcome a company',
    nodes: stored([node('start', 'triggerEntity', { entityName: 'Companies' })]),
    hasUnpublishedChanges: true,
  });
  seedRun(seeder, review, 1, null);
  seedRun(seeder, review, 2, 'The assignee has left');
}
