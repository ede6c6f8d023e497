import { changeIdIn, ids, titles } from './harness.js';

const YES = { confirm: true };
const range = (length) => Array.from({ length }, (_, at) => at + 1);
const OPEN = /^(active|inprogress)$/;

async function change(agent, name, args) {
  const { isError, text, notes } = await agent.call(name, args);
  if (isError) throw new Error(`${name} failed: ${text}`);
  return changeIdIn(notes);
}

const undo = (agent, id = undefined) => agent.applied('undo', { change_id: id, ...YES });

const records = (agent, entity_name, args) =>
  agent.ok('search_records', { entity_name, limit: 500, ...args });

/**
 * A day's work, as jobs that each check their own result through the tools. They expect the
 * sandbox's seed, and must come out the same in every dialect.
 */
export const EVERYDAY_JOBS = {
  async 'lists and counts are whole'(agent) {
    const all = await agent.ok('search_tasks', { limit: 100 });
    expect(new Set(ids(all)).size).toBe(40);
    const second = await agent.ok('search_tasks', { limit: 30, offset: 5 });
    expect(ids(second)).toEqual(ids(all).slice(5, 35));
    const open = all.filter(({ stage }) => stage === null || OPEN.test(stage.status));
    expect(titles(open)).toContain('Order office chairs');
    expect(ids(await agent.ok('search_tasks', { active: true, limit: 100 }))).toEqual(ids(open));
    expect(await agent.ok('count_tasks', { active: true })).toEqual({ count: open.length });
    const groups = await agent.ok('aggregate_records', {
      entity_name: 'Deals',
      group_by: 'code',
      limit: 500,
    });
    expect([groups.length, groups.reduce((sum, { count }) => sum + count, 0)]).toEqual([200, 200]);
  },

  async 'a filter keeps the rows whose relation is empty'(agent) {
    const tasks = await records(agent, 'Tasks', { fields_json: ['project.title'] });
    const wanted = tasks.filter(({ project }) => !project || project.title === '100% Uptime');
    const isEmpty = { field: 'project', comparator: 'is null' };
    const filters_json = {
      operator: 'or',
      filters: [{ field: 'project', value: '100% Uptime' }, isEmpty],
    };
    expect(ids(await records(agent, 'Tasks', { filters_json }))).toEqual(ids(wanted));
    const untitled = await records(agent, 'Tasks', {
      filters_json: { ...isEmpty, field: 'project.title' },
    });
    expect(titles(untitled)).toEqual(['Order office chairs']);
  },

  async 'a task is made, changed, commented on and closed'(agent) {
    const draft = {
      title: 'Звіт',
      description: 'a < b',
      assignee: 'me',
      deadline: 'today',
      workflow_id: 1,
    };
    const { id: task_id, assignedTo } = await agent.ok('create_task', draft);
    expect(assignedTo).toEqual({ id: 1, fullName: 'Олена Коваль' });
    const { htmlDescription } = await agent.ok('get_task', {
      task_id,
      fields_json: ['htmlDescription'],
    });
    expect(htmlDescription).toBe('<p>a &lt; b</p>');
    expect(await agent.ok('update_task', { task_id, title: 'Звіт', ...YES })).toMatchObject({
      title: 'Звіт',
    });
    expect(
      (await agent.ok('update_task', { task_id, assignee: 'taras', ...YES })).assignedTo.id,
    ).toBe(2);
    const comment = await agent.ok('add_comment', {
      task_id,
      content: 'Done <5 min',
      mention_ids: '1',
    });
    expect(comment.user).toEqual(assignedTo);
    expect(await agent.ok('get_comments', { task_id })).toEqual([comment]);
    const work = await agent.ok('my_work');
    expect(work.mentions[0]).toMatchObject({ id: comment.id, text: '@Олена Коваль Done <5 min' });
    expect([titles(work.next).includes('Order office chairs'), work.unavailable]).toEqual([
      true,
      undefined,
    ]);
    expect((await agent.ok('close_task', { task_id, ...YES })).stage.status).toBe('completed');
    await agent.ok('delete_task', { task_id, ...YES });
    expect(ids((await agent.ok('my_work')).mentions)).not.toContain(comment.id);
  },

  async 'a record is changed and deleted, and both are undone'(agent) {
    const company = await agent.ok('create_record', {
      entity_name: 'Companies',
      fields_json: { name: 'Gone', taxId: '00123456' },
    });
    expect(company.taxId).toBe('00123456');
    const fields_json = { title: 'Pump', code: '007', amount: 10.5, company: company.id };
    const { id } = await agent.ok('create_record', { entity_name: 'Deals', fields_json });
    const deal = { entity_name: 'Deals', record_id: id };
    const raised = await change(agent, 'update_record', {
      ...deal,
      fields_json: { amount: 20 },
      ...YES,
    });
    const deleted = await change(agent, 'delete_record', {
      entity_name: 'Companies',
      record_id: company.id,
      ...YES,
    });
    expect(await agent.ok('get_record', deal)).toMatchObject({ amount: 20, company: null });
    for (const one of [deleted, raised]) expect((await undo(agent, one)).undone).toBe(true);
    expect(await agent.ok('get_record', deal)).toMatchObject({
      ...fields_json,
      company: { id: company.id },
    });
    const missing = { ...deal, record_id: 9999, fields_json: { amount: 1 }, ...YES };
    expect((await agent.fails('update_record', missing)).code).toBe('not_found');
  },

  async 'a long page with nested lists is written, edited and put back'(agent) {
    const lists = '- one\n  - under one\n- two\n  - under two\n- three\n';
    const paragraphs = range(400).map((n) => `Абзац ${n}. ${'Довгий текст. '.repeat(9)}Кінець.\n`);
    const markdown = [lists, ...paragraphs].join('\n');
    const { id: page_id } = await agent.ok('create_page', { doc_id: 1, title: 'Long', markdown });
    const read = () => agent.ok('read_page', { page_id });
    expect(await read()).toBe(markdown);
    const edited = markdown.replace('Абзац 300.', 'New.\n\nАбзац 300!').replace('- three\n', '');
    const edit = { page_id, markdown: edited, mode: 'replace' };
    expect(JSON.stringify(await agent.ok('write_page', edit))).not.toContain('colour');
    expect(await agent.ok('write_page', { ...edit, ...YES })).toMatchObject({
      added: 1,
      changed: 1,
      removed: 1,
    });
    expect(await read()).toBe(edited);
    await undo(agent);
    expect(await read()).toBe(markdown);
  },

  async 'a deleted doc comes back with the pages that it had'(agent) {
    await agent.ok('delete_page', { page_id: 3, ...YES });
    const pages = async () => ids(await agent.ok('list_pages', { doc_id: 1 }));
    const before = await pages();
    agent.clock.advance(20);
    await undo(agent, await change(agent, 'delete_doc', { doc_id: 1, ...YES }));
    expect(await pages()).toEqual(before);
    await agent.ok('delete_doc', { doc_id: 1, ...YES });
    await agent.ok('restore_record', { entity_name: 'Docs', record_id: 1, ...YES });
    expect(await pages()).toEqual(before);
  },

  async 'an import is made, repeated and undone'(agent) {
    const line = (n) => `${'Довга назва угоди '.repeat(8)}${n},${n}.25,Ігор Мельник`;
    const content = ['title,amount,owner', ...range(450).map(line)].join('\n');
    const file = { entity_name: 'Deals', content, key_fields: 'title', dry_run: false };
    const imported = await change(agent, 'import_records', file);
    expect(await agent.ok('import_records', file)).toMatchObject({
      created: 0,
      updated: 0,
      unchanged: 450,
    });
    const filters_json = { field: 'id', comparator: '>', value: 200 };
    const total = { entity_name: 'Deals', filters_json, metrics: 'count,sum:amount' };
    expect(Object.values((await agent.ok('aggregate_records', total))[0])).toEqual([
      450, 101_587.5,
    ]);
    expect(await undo(agent, imported)).toMatchObject({ undone: true, deleted: 450 });
    expect(await records(agent, 'Deals', { filters_json })).toEqual([]);
  },
};

/** Room for the long page in one answer. */
export async function everydayAgent(tenant) {
  return { ...(await tenant.connect({ SUPPA_MAX_RESULT_CHARS: '200000' })), clock: tenant.clock };
}
