/** @param {typeof import('suppa-mcp-2')} suppa */
export const operations = ({ defineOperation, planUpdate, z }) => [
  defineOperation({
    name: 'snooze_task',
    summary: 'Put off a task by some days, from its deadline or from today if that has passed.',
    toolset: 'tasks',
    effect: 'change',
    gate: 'confirm',
    input: { task_id: z.int().positive(), days: z.int().min(1).max(365).default(1) },
    example: { task_id: 1, days: 3 },
    async plan({ task_id: id, days }, context) {
      const query = {
        fields: { deadline: true },
        filters: [{ field: 'id', comparator: '=', value: id }],
      };
      const [task] = await context.records.search('Tasks', query, { limit: 1, offset: 0 });
      const { calendar } = context;
      const due = task?.deadline && calendar.read(task.deadline, 'deadline').start;
      const deadline = due > calendar.now ? due.plus({ days }).toISO() : `+${days}d`;
      return planUpdate(context, { entity: 'Tasks', id, values: { deadline } });
    },
  }),
];
