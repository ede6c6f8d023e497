// Compiled against the built package by package.test.ts. It is never run.
import { createSuppa, defineOperation, planUpdate } from 'suppa-mcp-2';
import * as z from 'zod';

const markKey = defineOperation({
  name: 'mark_key_deal',
  summary: 'Mark a deal as a key one.',
  toolset: 'deals',
  effect: 'change',
  gate: 'confirm',
  input: { deal_id: z.int() },
  plan: ({ deal_id }, context) =>
    planUpdate(context, { entity: 'Deals', id: deal_id, values: { isKey: true } }),
});

const markFirst = defineOperation({
  name: 'mark_first_deal',
  summary: 'Mark the first deal as a key one.',
  toolset: 'deals',
  effect: 'change',
  gate: 'confirm',
  input: {},
  plan: (_args, context) =>
    planUpdate(context, { entity: 'Deals', id: 1, values: { isKey: true } }),
});

const suppa = createSuppa({ baseUrl: 'http://127.0.0.1:9', operations: [markKey, markFirst] });

export const count: number = (await suppa.call('count_tasks', { my: true })).value.count;
export const ids: number[] = (await suppa.call('search_tasks', { task_ids: [1] })).value.map(
  (task) => task.id,
);
export const me: number = (await suppa.call('get_me', {})).value.id;
export const previewId: string = (await suppa.call('mark_key_deal', { deal_id: 1 })).value
  .preview_id;
export const changed: number = (await suppa.call('close_task', { task_id: 1, confirm: true })).value
  .id;
export const marked: number = (await suppa.call('mark_first_deal', { confirm: true })).value.id;
export const held: string = (await suppa.call('mark_first_deal', {})).value.preview_id;

// @ts-expect-error It takes nothing but its gate's arguments.
await suppa.call('mark_first_deal', { deal_id: 1, confirm: true });
// @ts-expect-error It takes no argument.
await suppa.call('get_me', { mine: true });
// @ts-expect-error There is no such operation.
await suppa.call('get_tsak', {});
// @ts-expect-error The id is required.
await suppa.call('get_record', { entity_name: 'Deals' });
// @ts-expect-error There is no such argument.
await suppa.call('search_tasks', { mine: true });
