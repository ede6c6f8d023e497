import { expect, test } from '@jest/globals';
import {
  callRead,
  createSuppa,
  defineOperation,
  joinPlans,
  planCreate,
  planDelete,
  planUpdate,
} from '../../src/index.js';
import { refusedBy, useTenant } from '../support/harness.js';

const tenant = useTenant();
const declared = { name: 'own', summary: 'A test.', toolset: 'own', input: {} };

function caller(definition, variables = {}) {
  const operations = [defineOperation({ ...declared, ...definition })];
  const suppa = createSuppa({ env: { ...tenant.variables(), ...variables }, operations });
  return { suppa, call: (args = {}, options = {}) => suppa.call('own', args, options) };
}

const reading = (run, variables) =>
  caller({ effect: 'read', run: (_args, context) => run(context) }, variables).call;
const joining = (plans, variables) =>
  caller(
    {
      effect: 'change',
      gate: 'confirm',
      plan: async (_args, context) => joinPlans(await Promise.all(plans(context))),
    },
    variables,
  );

const recode = (context, id, code = `X${id}`) =>
  planUpdate(context, { entity: 'Deals', id, values: { code } });
const four = (context) => [
  recode(context, 1),
  recode(context, 2),
  planCreate(context, { entity: 'Deals', values: { title: 'Renewal', company: 1 } }),
  planDelete(context, 'Tasks', 2),
];
const codes = async () =>
  (await tenant.rows('Deals', { code: true })).slice(0, 2).map(({ code }) => code);

test('a read inside an operation answers as the tool does, whatever limits the outer answer', async () => {
  const args = { entity_name: 'Deals', limit: 5 };
  const expected = await tenant.ok('search_records', args);
  let inner;
  const call = reading(
    async (context) => ((inner = await callRead(context, 'search_records', args)), 1),
  );
  expect(await call({}, { maxRecords: 2, maxChars: 500, all: true })).toEqual({
    value: 1,
    notices: [],
    notes: [],
    complete: true,
  });
  expect(inner).toMatchObject({ value: expected, nextOffset: 5, complete: true });
});

test('a read inside an operation pages to the end on request', async () => {
  const call = reading(
    async (context) =>
      (await context.read('search_records', { entity_name: 'Companies', limit: 1 }, { all: true }))
        .value.length,
  );
  expect((await call()).value).toBe((await tenant.rows('Companies', {})).length);
});

test('the entity lists hold for it', async () => {
  const call = reading(
    (context) => context.read('get_record', { entity_name: 'Deals', record_id: 1 }),
    { SUPPA_DENIED_ENTITIES: 'Deals' },
  );
  await expect(call()).rejects.toMatchObject(refusedBy('SUPPA_DENIED_ENTITIES'));
});

test.each([
  ['create_task', { title: 'x' }],
  ['delete_task', { task_id: 1, confirm: true }],
  ['logout', {}],
])('%s is no read', async (name, args) => {
  await expect(reading((context) => context.read(name, args))()).rejects.toThrow('only reads');
  expect(tenant.writes()).toEqual([]);
});

test('joined plans have one preview, one change and one undo', async () => {
  const { suppa, call } = joining(four);
  const { value: preview } = await call();
  expect(preview.proposed_changes).toMatchObject({
    sample_changes: [{ new: { code: 'X1' } }, { new: { code: 'X2' } }],
    sample_new: [{ new: { title: 'Renewal', company: { id: 1 } } }],
    sample_deleted: [{ entity: 'Tasks', title: expect.any(String) }],
  });
  expect(tenant.writes()).toEqual([]);

  const { value, changeId } = await call({ confirm: true, preview_id: preview.preview_id });
  expect(value).toMatchObject([
    { code: 'X1' },
    { code: 'X2' },
    { title: 'Renewal' },
    { deleted: true },
  ]);
  expect(await codes()).toEqual(['X1', 'X2']);

  await suppa.call('undo', { change_id: changeId, confirm: true });
  expect(await codes()).toEqual(['001', '002']);
  expect(await tenant.row('Deals', value[2].id, {})).toBeUndefined();
  expect(await tenant.row('Tasks', 2, {})).toMatchObject({ id: 2 });
});

test('a change to any of the records makes the preview stale', async () => {
  const { call } = joining(four);
  const { preview_id } = (await call()).value;
  await tenant.ok('update_record', {
    entity_name: 'Deals',
    record_id: 2,
    fields_json: { code: 'Z' },
    confirm: true,
  });
  await expect(call({ confirm: true, preview_id })).rejects.toMatchObject({
    code: 'stale_preview',
  });
});

test('a person is asked once, and sees every plan with its titles', async () => {
  const asked = [];
  const person = { approve: async (text) => asked.push(text) > 0 };
  await joining(four, { SUPPA_CONFIRM: 'person' }).call({ confirm: true }, { person });
  const { name } = await tenant.row('Companies', 1, { name: true });
  expect(asked).toHaveLength(1);
  expect(asked[0]).toMatch(/X1.*X2.*Renewal.*To delete: Tasks #/s);
  expect(asked[0]).toContain(`Company: ${name}`);
});

test.each([
  ['SUPPA_ENABLE_DELETE', 'false'],
  ['SUPPA_WRITABLE_ENTITIES', 'Deals'],
  ['SUPPA_WRITABLE_ENTITIES', 'Deals.update,Tasks'],
  ['SUPPA_MAX_BATCH_WRITES', '2'],
])('%s=%s refuses the preview and the first write', async (setting, value) => {
  const { call } = joining(four, { [setting]: value });
  await expect(call()).rejects.toMatchObject(refusedBy(setting));
  await expect(call({ confirm: true })).rejects.toMatchObject(refusedBy(setting));
  expect(tenant.writes()).toEqual([]);
});

test('grants and a limit that just cover the plans let them through', async () => {
  const variables = {
    SUPPA_WRITABLE_ENTITIES: 'Deals.update,Deals.create,Tasks.delete',
    SUPPA_MAX_BATCH_WRITES: '3',
  };
  expect((await joining(four, variables).call({ confirm: true })).value).toHaveLength(4);
});

test('a plan of your own is judged by its steps, before any is sent', async () => {
  const own = (context) => [
    recode(context, 1),
    {
      target: { entity: 'Tasks', id: 2, title: null },
      async *steps() {
        yield { kind: 'remove', entity: 'Tasks', ids: [2] };
        return null;
      },
    },
  ];
  await expect(
    joining(own, { SUPPA_ENABLE_DELETE: 'false' }).call({ confirm: true }),
  ).rejects.toMatchObject(refusedBy('SUPPA_ENABLE_DELETE'));
  expect(tenant.writes()).toEqual([]);
});

test('two plans for one record are refused, and so is none', async () => {
  const twice = joining((context) => [recode(context, 1), recode(context, 1, 'Y')]);
  await expect(twice.call({ confirm: true })).rejects.toThrow('write Deals 1');
  await expect(joining(() => []).call()).rejects.toThrow('nothing to change');
  expect(tenant.writes()).toEqual([]);
});
