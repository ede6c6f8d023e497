import { expect } from '@jest/globals';
import { ids, titles } from '../support/harness.js';

// Model-written requests of a team lead, half of them in Ukrainian, each with the calls that do it.
// A change is previewed and then confirmed, which counts as two calls.

const search = (tenant, entity, filters, fields = { title: true }) =>
  tenant.rows(
    entity,
    fields,
    Object.entries(filters).map(([field, value]) => ({ field, comparator: '=', value })),
  );
const task = async (tenant, title, fields) => (await search(tenant, 'Tasks', { title }, fields))[0];
const STAGE = { stage: { name: true } };

/** `[request, most calls, most characters, job]` */
export const REQUESTS = [
  [
    "What's on my plate today?",
    1,
    4000,
    async ({ ask }) => {
      const work = await ask('my_work');
      expect([titles(work.due_today), work.local_time]).toEqual([
        ['Approve the colour palette'],
        '2027-01-20T12:00+02:00',
      ]);
    },
  ],
  [
    'Скільки прострочених задач у кожного?',
    1,
    1500,
    async ({ ask }) => {
      expect(await ask('count_tasks', { group_by: 'assignee' })).toContainEqual(
        expect.objectContaining({ assignee: { id: 1, fullName: 'Олена Коваль' }, overdue: 2 }),
      );
    },
  ],
  [
    'What is waiting in review?',
    1,
    2000,
    async ({ ask }) => {
      expect(titles(await ask('search_tasks', { stage: 'review' }))).toEqual(
        expect.arrayContaining(['Погодити бюджет', 'Speed up image delivery']),
      );
    },
  ],
  [
    'Над чим працює Тарас?',
    1,
    2000,
    async ({ ask }) => {
      expect(titles(await ask('search_tasks', { assignee: 'Тарас', active: true }))).toContain(
        'Speed up image delivery',
      );
    },
  ],
  [
    'Who still has to approve the home page launch?',
    2,
    4000,
    async ({ ask }) => {
      const [{ id }] = await ask('search_tasks', { search: 'Launch the new home page' });
      expect((await ask('get_task', { task_id: id })).approvals).toMatchObject([
        { user: { fullName: 'Ігор Мельник' }, isApproved: false },
      ]);
    },
  ],
  [
    'Що нового у Website Redesign з понеділка?',
    1,
    2000,
    async ({ ask }) => {
      expect(
        await ask('list_activity', { since: 'з понеділка', project: 'Website' }),
      ).toContainEqual(
        expect.objectContaining({ event: 'commented', title: 'Speed up image delivery' }),
      );
    },
  ],
  [
    'Find where we wrote about laptops, and show it',
    2,
    4000,
    async ({ ask }) => {
      const { results } = await ask('search', { query: 'laptop' });
      expect((await ask('fetch', { id: results[0].id })).text).toMatch(/laptop/i);
    },
  ],
  [
    'Покажи задачу T-1005',
    1,
    1500,
    async ({ ask }) => {
      expect((await ask('fetch', { id: 'T-1005' })).title).toBe('Fix the login redirect loop');
    },
  ],
  [
    'Give Anna Bondar a task to retest the login by Friday',
    1,
    700,
    async ({ ask, tenant }) => {
      await ask('create_task', {
        title: 'Retest the login',
        assignee: 'Bondar Anna',
        project: 'Website',
        deadline: 'friday',
      });
      expect(
        await task(tenant, 'Retest the login', {
          ...STAGE,
          deadline: true,
          assignedTo: { id: true },
        }),
      ).toMatchObject({
        assignedTo: { id: 4 },
        deadline: '2027-01-22T21:59:59.000Z',
        stage: { name: 'Backlog' },
      });
    },
  ],
  [
    'Створи задачі з наради, з підзадачами',
    1,
    1500,
    async ({ ask, tenant }) => {
      const tasks_json = [
        {
          title: 'Звіт',
          deadline: 'кінець місяця',
          subtasks: [{ title: 'Цифри', assignee: 'Мельник' }],
        },
        { title: 'Дзвінок' },
      ];
      await ask('create_tasks', { tasks_json, project: 'CRM', assignee: 'я' });
      expect(
        await task(tenant, 'Цифри', { parent: { title: true }, project: { title: true } }),
      ).toMatchObject({ parent: { title: 'Звіт' }, project: { title: 'Впровадження CRM' } });
    },
  ],
  [
    'Sean is away: hand his open tasks to Taras',
    2,
    2500,
    async ({ change, tenant }) => {
      await change('update_tasks', {
        where_json: { assignee: 'Sean', active: true },
        assignee: 'Taras',
      });
      expect(titles(await search(tenant, 'Tasks', { 'assignedTo.id': 7 }))).toEqual([
        'Renew TLS certificates',
      ]);
    },
  ],
  [
    'Перенеси всі дедлайни Ігоря на тиждень',
    2,
    2000,
    async ({ change, tenant }) => {
      await change('update_tasks', {
        where_json: { assignee: 'Ігор', active: true },
        shift_deadline: '+1w',
      });
      expect((await task(tenant, 'Імпортувати базу клієнтів', { deadline: true })).deadline).toBe(
        '2027-02-01T16:00:00.000Z',
      );
    },
  ],
  [
    'Close everything of mine that is in review',
    2,
    1500,
    async ({ change, tenant }) => {
      await change('update_tasks', { where_json: { my: true, stage: 'Review' }, close: true });
      expect([
        (await task(tenant, 'Погодити бюджет', STAGE)).stage.name,
        (await task(tenant, 'Approve the colour palette', STAGE)).stage.name,
      ]).toEqual(['Завершено', 'Done']);
    },
  ],
  [
    'Закрий задачу 5',
    2,
    1200,
    async ({ change, tenant }) => {
      await change('close_task', { task_id: 5 });
      expect((await tenant.row('Tasks', 5, STAGE)).stage.name).toBe('Done');
    },
  ],
  [
    'Add Ihor as a watcher of task 1',
    2,
    1500,
    async ({ change, tenant }) => {
      await change('update_task', { task_id: 1, fields_json: { watchers: { add: ['Ihor'] } } });
      expect(ids((await tenant.row('Tasks', 1, { watchers: { id: true } })).watchers)).toEqual([
        2, 3, 5,
      ]);
    },
  ],
  [
    'Постав задачі 3 дедлайн на наступний понеділок',
    2,
    1200,
    async ({ change, tenant }) => {
      await change('update_task', { task_id: 3, deadline: 'наступний понеділок' });
      expect((await tenant.row('Tasks', 3, { deadline: true })).deadline).toBe(
        '2027-01-25T21:59:59.000Z',
      );
    },
  ],
  [
    'Ask Anna Bondar on task 5 to check it today',
    1,
    600,
    async ({ ask, tenant }) => {
      const { id } = await ask('add_comment', {
        task_id: 5,
        content: '@Anna Bondar please check it **today**',
      });
      expect((await tenant.row('TasksComments', id, { content: true })).content).toMatch(
        /data-id="4".*<strong>today<\/strong>/,
      );
    },
  ],
  [
    'Виправ мій коментар у задачі 1',
    3,
    1500,
    async ({ ask, change, tenant }) => {
      const [{ id }] = await ask('get_comments', { task_id: 1 });
      await change('update_comment', { comment_id: id, content: 'Дякую, погоджую' });
      expect((await tenant.row('TasksComments', id, { content: true })).content).toBe(
        '<p>Дякую, погоджую</p>',
      );
    },
  ],
  [
    'Delete my comment on task 1',
    3,
    1500,
    async ({ ask, change, tenant }) => {
      const [{ id }] = await ask('get_comments', { task_id: 1 });
      await change('delete_comment', { comment_id: id });
      expect(await tenant.row('TasksComments', id)).toBeUndefined();
    },
  ],
  [
    'Заміни на сторінці 1 слово Welcome на Вітаємо',
    2,
    1500,
    async ({ change, tenant }) => {
      await change('edit_page', { page_id: 1, old_text: '# Welcome', new_text: '# Вітаємо' });
      expect(
        JSON.stringify(await search(tenant, 'PageBlocks', { 'page.id': 1 }, { properties: true })),
      ).toContain('Вітаємо');
    },
  ],
  [
    'Write up the stand-up as a page',
    1,
    500,
    async ({ ask, tenant }) => {
      const { id } = await ask('create_page', {
        doc_id: 1,
        title: 'Stand-up',
        markdown: '## Done\n\n- Menu\n- Login',
      });
      expect(await search(tenant, 'PageBlocks', { 'page.id': id }, {})).toHaveLength(3);
    },
  ],
  [
    'Скільки угод в Ігоря?',
    1,
    200,
    async ({ ask, tenant }) => {
      const own = await search(tenant, 'Deals', { 'owner.id': 5 });
      expect(
        await ask('aggregate_records', {
          entity_name: 'Deals',
          filters_json: { field: 'owner', value: 'Ігор' },
        }),
      ).toEqual([{ count: own.length }]);
    },
  ],
  [
    'What is the pipeline worth, by stage?',
    1,
    700,
    async ({ ask, tenant }) => {
      const won = await search(tenant, 'Deals', { 'stage.value': 'won' }, { amount: true });
      const groups = await ask('aggregate_records', {
        entity_name: 'Deals',
        group_by: 'stage',
        metrics: 'sum:amount',
      });
      expect(groups.find(({ stage }) => stage === 'won').sum_amount).toBeCloseTo(
        won.reduce((sum, { amount }) => sum + amount, 0),
      );
    },
  ],
  [
    'Знайди дублікати компаній і обʼєднай їх',
    3,
    1500,
    async ({ ask, change, tenant }) => {
      const [twin] = await tenant.insert('Companies', { name: 'ТОВ "Дніпро-Агро"' });
      const [
        {
          records: [kept, other],
        },
      ] = await ask('find_duplicates', { entity_name: 'Companies' });
      await change('merge_records', {
        entity_name: 'Companies',
        keep_id: kept.id,
        merge_ids: [other.id],
      });
      expect(await tenant.row('Companies', twin)).toBeUndefined();
    },
  ],
  [
    'Is anything still linked to company 1?',
    1,
    800,
    async ({ ask, tenant }) => {
      const { _references } = await ask('get_record', {
        entity_name: 'Companies',
        record_id: 1,
        with_references: true,
      });
      expect(_references).toEqual([
        {
          entity: 'Deals',
          field: 'company',
          count: (await search(tenant, 'Deals', { 'company.id': 1 })).length,
        },
      ]);
    },
  ],
  [
    'Додай угоду з Карпатською кавою на Марʼяну',
    1,
    600,
    async ({ ask, tenant }) => {
      const { id } = await ask('create_record', {
        entity_name: 'Deals',
        fields_json: { title: 'Кава', company: 'Карпатська', owner: 'Mariana' },
      });
      expect(
        await tenant.row('Deals', id, { company: { id: true }, owner: { id: true } }),
      ).toMatchObject({ company: { id: 2 }, owner: { id: 6 } });
    },
  ],
  [
    'Undo my last two changes',
    2,
    1500,
    async ({ change, tenant }) => {
      for (const task_id of [1, 2])
        await tenant.ok('update_task', { task_id, title: 'Oops', confirm: true });
      await change('undo', { last: 2 });
      expect(await search(tenant, 'Tasks', { title: 'Oops' })).toEqual([]);
    },
  ],
  [
    'Що ми закрили за останній тиждень?',
    1,
    1500,
    async ({ ask }) => {
      expect(titles(await ask('search_tasks', { closed_from: '-1w' }))).toEqual(
        expect.arrayContaining(['Design the hero section', 'Renew TLS certificates']),
      );
    },
  ],
  [
    'How is each project doing?',
    1,
    800,
    async ({ ask }) => {
      const groups = await ask('count_tasks', { group_by: 'project' });
      expect([groups.length, groups.reduce((sum, { count }) => sum + count, 0)]).toEqual([6, 40]);
    },
  ],
  [
    'Додай до задачі 1 підзадачу і одразу закрий її',
    3,
    2000,
    async ({ ask, change, tenant }) => {
      const { id } = await ask('create_task', { title: 'Перевірити посилання', parent_id: 1 });
      await change('close_task', { task_id: id });
      expect((await tenant.row('Tasks', id, STAGE)).stage.name).toBe('Done');
    },
  ],
];
