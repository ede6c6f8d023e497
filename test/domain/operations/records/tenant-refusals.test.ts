import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { changeIdIn, ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const YES = { confirm: true };

describe('the last page of a doc', () => {
  test.each([
    ['delete_page', { page_id: 4 }],
    ['delete_record', { entity_name: 'Pages', record_id: 4 }],
  ])('%s refuses it in the preview', async (tool, args) => {
    expect(await tenant.fails(tool, args)).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('last page of doc 2'),
    });
  });

  test('delete_records names it in the preview, and deletes the others', async () => {
    const batch = { entity_name: 'Pages', record_ids: '1,2,3' };
    const { proposed_changes } = await tenant.ok('delete_records', batch);
    expect([proposed_changes.delete, JSON.stringify(proposed_changes)]).toEqual([
      2,
      expect.stringContaining('last page of doc 1'),
    ]);
    expect(await tenant.ok('delete_records', { ...batch, ...YES })).toMatchObject({
      deleted: 2,
      failed: 1,
    });
    expect(ids(await tenant.rows('Pages'))).toEqual([1, 4]);
  });

  test('undo leaves it, takes its blocks away, and says so before it writes', async () => {
    const doc = await tenant.ok('create_doc', { title: 'New' });
    const page = await tenant.ok('create_page', {
      doc_id: doc.id,
      title: 'Only',
      markdown: 'Text',
    });
    const conflicts = [
      { entity: 'Pages', id: page.id, reason: expect.stringContaining('last page') },
    ];
    expect((await tenant.ok('undo')).proposed_changes.conflicts).toEqual(conflicts);
    expect(await tenant.ok('undo', YES)).toMatchObject({ undone: false, deleted: 1, conflicts });
  });
});

describe("a form's name", () => {
  test.each([
    ['create_form', { name: 'Deal card' }],
    ['update_form', { form_id: 3, name: 'Deal card' }],
    ['update_record', { entity_name: 'Forms', record_id: 3, fields_json: { name: 'Deal card' } }],
  ])('%s refuses one that is taken before it writes', async (tool, args) => {
    const { code, message } = await tenant.fails(tool, args);
    expect([code, message, tenant.writes()]).toEqual([
      'conflict',
      expect.stringContaining('form 1 has the name'),
      [],
    ]);
  });

  test('undo does not give back one that another form has taken since', async () => {
    const { notes } = await tenant.call('update_form', { form_id: 1, name: 'Renamed', ...YES });
    await tenant.ok('create_form', { name: 'Deal card' });
    expect(await tenant.ok('undo', { change_id: changeIdIn(notes), ...YES })).toMatchObject({
      undone: false,
      conflicts: [{ entity: 'Forms', id: 1, field: 'name' }],
    });
  });

  test('apply_schema leaves alone a form whose name the tenant or the file has', async () => {
    const forms = [
      { name: 'Deal card', alias: 'a' },
      { name: 'Twin', alias: 'b' },
      { name: 'Twin', alias: 'c' },
    ];
    const content = JSON.stringify({ version: 1, entities: [], forms });
    const { applied, left_alone } = await tenant.ok('apply_schema', { content, dry_run: false });
    expect(applied).toEqual([expect.stringMatching(/ b$/)]);
    expect(left_alone).toEqual([
      expect.stringMatching(/ a — form 1 has/),
      expect.stringMatching(/ c — the form b has/),
    ]);
  });
});

describe('a tenant that answers a delete with success and keeps the row', () => {
  test('delete_record and undo fail', async () => {
    const agent = await proxy.connect();
    const { id } = await agent.ok('create_task', { title: 'Stays' });
    proxy.on(/remove/, answers(200, { affected: 0 }));
    const left = {
      code: 'tenant_refused',
      message: expect.stringContaining(`left Tasks ${id} in place`),
    };
    expect(
      await agent.fails('delete_record', { entity_name: 'Tasks', record_id: id, ...YES }),
    ).toMatchObject(left);
    expect(await agent.fails('undo', YES)).toMatchObject(left);
  });
});

test('an update that the tenant drops is not taken for one that changed nothing', async () => {
  proxy.on(/update/, answers(200, []));
  const agent = await proxy.connect();
  expect((await agent.fails('update_task', { task_id: 5, title: 'Other', ...YES })).code).toBe(
    'not_found',
  );
});

test('my_work names a section that the tenant refuses, and gives the others', async () => {
  proxy.on(/TasksComments\/search/, answers(403, { message: 'No access' }));
  const work = await (await proxy.connect()).ok('my_work');
  expect(work).toMatchObject({
    mentions: [],
    unavailable: { mentions: expect.stringContaining('No access') },
  });
  expect(work.overdue).toEqual((await tenant.ok('my_work')).overdue);
});

describe('a tenant that ignores offset', () => {
  beforeEach(() =>
    proxy.on(/search|select/, ({ body, forward }) => forward({ ...body, offset: 0 })),
  );

  test('gives a list that fits one page', async () => {
    expect(await (await proxy.connect()).ok('search_tasks', { limit: 100 })).toHaveLength(40);
    expect(await (await proxy.connect()).ok('read_page', { page_id: 1 })).toBe(
      await tenant.ok('read_page', { page_id: 1 }),
    );
  });

  test('fails a longer one, rather than cut it short or loop', async () => {
    await tenant.insert('Tags', ...Array.from({ length: 400 }, (_, at) => ({ name: `t${at}` })));
    const error = await (
      await proxy.connect()
    ).fails('search_records', { entity_name: 'Tags', limit: 450 });
    expect(error).toMatchObject({
      code: 'bad_reply',
      next: expect.stringContaining('ignores offset'),
    });
  });
});

test('a form is not copied, since its name would be taken', async () => {
  expect(
    (await tenant.fails('copy_record', { entity_name: 'Forms', record_id: 1 })).next,
  ).toContain('create_form');
  expect(tenant.writes()).toEqual([]);
});
