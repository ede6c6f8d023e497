import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const [staging, production] = [
  useTenant({ rows: 3, directReads: true }),
  useTenant({ rows: 3, directReads: true }),
];
const newFolder = useFolders();
const RENTAL = readFileSync('test/stored/schema-v2.yaml', 'utf8');
let source;

const applyText = (agent, content, args = {}) =>
  agent.applied('apply_schema', { content, dry_run: false, ...args });
const applyPart = (agent, part, args = {}) => applyText(agent, `{version: 2, ${part}}`, args);
const create = (agent, entity_name, fields_json) =>
  agent.ok('create_record', { entity_name, fields_json });
const automationOf = async (agent, name) => {
  const listed = await agent.ok('list_automations', {});
  const { id } = listed.find((one) => one.name === name);
  return agent.ok('get_automation', { automation_id: id });
};

async function promote(args = {}) {
  await staging.ok('export_schema', { output_path: source, overwrite: true });
  return production.applied('apply_schema', { source, dry_run: false, ...args });
}

beforeEach(async () => {
  source = join(newFolder(), 'schema.yaml');
  // So that no id means the same on both.
  await applyPart(
    production,
    `entities: [{name: Cars, fields: [{name: fuel, type: enum, values: [gas, diesel]}]}],
     forms: [{name: Cars, alias: cars, entity: Cars}], menus: [{name: Cars}]`,
  );
  await create(production, 'Projects', { title: 'Other' });
  await create(staging, 'Projects', { title: 'Depot' });
  expect((await applyText(staging, RENTAL)).left_alone).toEqual([]);
});

const differences = async () =>
  (await production.ok('diff_schemas', { source })).changes.filter(
    ({ op, entity, key }) => op !== 'remove' || (entity !== 'Cars' && key !== 'Cars'),
  );

test('version 2 of the format opens whole', async () => {
  const { changes } = await staging.ok('diff_schemas', {
    source: join(process.cwd(), 'test/stored/schema-v2.yaml'),
  });
  expect(changes.filter(({ op }) => op !== 'remove')).toEqual([]);
});

test('an application arrives whole on a tenant whose ids differ, with its automation off', async () => {
  const depot = await create(production, 'Projects', { title: 'Depot' });
  const { id } = await automationOf(staging, 'Check a rental');
  await staging.ok('publish_automation', { automation_id: id, confirm: true });
  expect((await promote()).left_alone).toEqual([]);
  expect(await differences()).toEqual([]);

  const { fields } = await production.raw('schema/Rentals');
  expect(fields.filter(({ initiator }) => initiator === 'client').map(({ name }) => name)).toEqual([
    ...['number', 'start', 'state', 'project', 'end'],
  ]);
  const rental = await create(production, 'Rentals', { number: 'R1' });
  expect(
    await production.ok('get_record', { entity_name: 'Rentals', record_id: rental.id }),
  ).toMatchObject({ state: { value: 'booked' }, project: { id: depot.id } });
  const automation = await automationOf(production, 'Check a rental');
  expect(automation).toMatchObject({ active: false, publishedAt: null });
  expect(automation.nodes[1].parameters.values.project).toEqual({ id: depot.id });
  const exported = await production.ok('export_schema', {});
  expect(exported.workspaces).toContainEqual(expect.objectContaining({ sidebarForm: 'rental' }));
  expect(exported.menus.at(-1).items).toMatchObject([
    { href: '/entity/Rentals' },
    { form: 'rental' },
  ]);

  production.requests.length = 0;
  await promote();
  expect(production.writes()).toEqual([]);
});

test('what names a record that is not there yet waits for the next run', async () => {
  expect((await promote()).left_alone).toEqual([
    expect.stringMatching(/Rentals.project default.*no record with the title "Depot"/),
    expect.stringMatching(/add automation Check a rental.*no record with the title "Depot"/),
  ]);
  await create(production, 'Projects', { title: 'Depot' });
  expect((await promote()).left_alone).toEqual([]);
  expect(await differences()).toEqual([]);
});

test('changes to menus, workspaces and defaults are made in place', async () => {
  const changed = RENTAL.replace('default: booked', 'default: out')
    .replace('icon: truck', 'order: 3')
    .replace('sidebarForm:', 'filterForm:');
  expect((await applyText(staging, changed)).applied).toEqual([
    'change field Rentals.state default: "booked" → "out"',
    'change workspace rental (sidebarForm, filterForm)',
    'change menu item Rental (icon, order)',
  ]);
  expect(await applyText(staging, changed)).toEqual({ applied: [], left_alone: [] });
});

test('a file of version 1 says nothing of menus, automations or the defaults of enums', async () => {
  const content = RENTAL.replace('version: 2', 'version: 1')
    .replace(/, default: \w+/g, '')
    .replace(/^workspaces:[^]*/m, '');
  expect(await applyText(staging, content)).toEqual({ applied: [], left_alone: [] });
  const { changes } = await staging.ok('diff_schemas', {
    source: join(process.cwd(), 'test/stored/schema-v1.yaml'),
  });
  expect(changes.filter(({ entity }) => entity === '')).toEqual([]);
});

test('the graph of a published automation changes only by name, and only as a draft', async () => {
  const { id } = await automationOf(staging, 'Check a rental');
  await staging.ok('publish_automation', { automation_id: id, confirm: true });
  const changed = RENTAL.replace('Check it', 'Wash it');
  expect((await applyText(staging, changed)).left_alone).toEqual([
    expect.stringMatching(/it is published.*accept "automation:Check a rental"/),
  ]);
  await applyText(staging, changed, { accept: 'automation:Check a rental' });
  const automation = await automationOf(staging, 'Check a rental');
  expect(automation).toMatchObject({ active: true, unpublished_changes: true });
  expect(automation.nodes[1].parameters.values.title).toBe('Wash it');
});

test('an id that no field explains makes an automation risky', async () => {
  const changed = RENTAL.replace('event: insert', 'userId: 7');
  expect((await applyText(staging, changed)).left_alone).toEqual([
    expect.stringContaining('start.parameters.userId may be the id of something else'),
  ]);
});

test('renamedFrom keeps the values, and does nothing the second time', async () => {
  const { id } = await create(staging, 'Rentals', { number: 'R1' });
  const content = RENTAL.replace(
    'name: number,',
    'name: code, renamedFrom: number, maxLength: 9,',
  ).replace('titleField: number', 'titleField: code');
  const accept = 'Rentals.code.maxLength';
  expect((await applyText(staging, content, { accept })).left_alone).toEqual([]);
  expect(await staging.ok('get_record', { entity_name: 'Rentals', record_id: id })).toMatchObject({
    code: 'R1',
  });
  expect(await applyText(staging, content)).toEqual({ applied: [], left_alone: [] });
});

test('accept makes only what it names, and neither a removal nor a change of type', async () => {
  await create(staging, 'Rentals', { number: 'R1' });
  const { applied, left_alone } = await applyPart(
    staging,
    `entities: [{name: Rentals, fields: [{name: number, type: integer, unique: true, required: true}]}]`,
    { accept: 'Rentals.number.unique,Rentals.number.type,Rentals.end' },
  );
  expect(applied).toEqual(['change field Rentals.number unique: false → true']);
  expect(left_alone.join('\n')).toMatch(
    /type.*not fit\n.*accept "Rentals.number.required"[^]*remove field Rentals.end/,
  );
});

test("a file that lacks a field's rules or a form's code takes neither away unless accepted", async () => {
  const part = (rules, code) =>
    `entities: [{name: Crew, fields: [{name: badge, type: text${rules}}]}],
     forms: [{name: Crew, alias: crew, entity: Crew, data: {formShema: [], formModul: '${code}'}}]`;
  await applyPart(production, part(', required: true, unique: true', 'check()'));
  const { applied, left_alone } = await applyPart(production, part('', ''));
  expect(applied).toEqual([]);
  expect(left_alone.join('\n')).toMatch(
    /no longer be required[^]*no longer be unique[^]*code would be erased/,
  );
  const accept = 'Crew.badge.required,Crew.badge.unique,form:crew';
  expect((await applyPart(production, part('', ''), { accept })).applied).toHaveLength(3);
});

test('a custom field stays required in its context unless accepted', async () => {
  const part = (rule) =>
    `entities: [{name: Tasks, system: true, customFields: [
       {name: cost, type: text, contexts: [{field: project, title: Other${rule}}]}]}]`;
  await applyPart(production, part(', required: true'));
  const lifts = (lines) => lines.filter((line) => line.includes('Tasks.cost'));
  const [refusal] = lifts((await applyPart(production, part(''))).left_alone);
  const accept = [/no longer be required.*accept "(.*)"/.exec(refusal)[1]];
  expect(lifts((await applyPart(production, part(''), { accept })).applied)).toHaveLength(1);
});

test("a form's alias that belongs to another entity is risky, in a narrowed diff too", async () => {
  await applyPart(production, 'entities: [], forms: [{name: Hire, alias: rental, entity: Cars}]');
  const { left_alone } = await promote();
  expect(left_alone[1]).toMatch(/form Rentals rental.*belongs to a form of Cars/);
  const { changes } = await production.ok('diff_schemas', { source, entity_names: 'Rentals' });
  expect(changes.at(-1)).toMatchObject({ about: 'form', safety: 'risky', accept: 'form:rental' });
});

test('a menu item is not made without its roles, its form or its parent, nor with a script for a link', async () => {
  const { applied, left_alone } = await applyPart(
    staging,
    `entities: [], menus: [{name: A, roles: [Nobody], items: [{name: B}]}, {name: C, form: none}, {name: D, href: "javascript:x"}]`,
  );
  expect(applied).toEqual([]);
  expect(left_alone.join('\n')).toMatch(
    /"Nobody"[^]*no menu item A[^]*no form none[^]*neither an http/,
  );
});

test('the roles of a menu item travel by name, and changing them is risky', async () => {
  const role = await create(staging, 'Roles', { name: 'Clerks' });
  await create(production, 'Roles', { name: 'Drivers' });
  expect((await create(production, 'Roles', { name: 'Clerks' })).id).not.toBe(role.id);
  await applyPart(staging, 'entities: [], menus: [{name: Desk, roles: [Clerks]}]');
  await promote();
  const desk = async () => (await production.ok('export_schema', {})).menus.at(-1);
  expect(await desk()).toMatchObject({ roles: ['Clerks'] });
  const other = 'entities: [], menus: [{name: Desk, roles: [Drivers]}]';
  expect((await applyPart(production, other)).applied).toEqual([]);
  await applyPart(production, other, { accept: 'menu:Desk' });
  expect(await desk()).toMatchObject({ roles: ['Drivers'] });
});

test('a partial export names what it leaves out', async () => {
  const file = await staging.ok('export_schema', { entity_names: 'Companies' });
  expect(file.leftOut).toMatchObject({
    entities: expect.arrayContaining(['Rentals']),
    forms: expect.arrayContaining(['rental']),
    workspaces: ['rental', 'sales'],
    menus: expect.arrayContaining(['Rental > Rentals']),
    automations: expect.arrayContaining(['Check a rental']),
  });
  expect(await applyText(staging, JSON.stringify(file))).toEqual({ applied: [], left_alone: [] });
});

test.each([
  ['automations: [{name: A, isActive: true}]', /isActive/],
  ['automations: [{name: A}, {name: A}]', /repeats A/],
  ['menus: [{name: A, items: [{name: B}, {name: B}]}]', /repeats B/],
])('%s is refused', async (part, message) => {
  const content = `{version: 2, entities: [], ${part}}`;
  expect((await staging.fails('apply_schema', { content })).message).toMatch(message);
});

const crew = (fields) => `entities: [{name: Crew, fields: [${fields}]}]`;
const previewOf = (part) => staging.ok('apply_schema', { content: `{version: 2, ${part}}` });

test('a renamedFrom that names no field is warned of, and is risky near a field that the file omits', async () => {
  const mistyped = crew('{name: tel, type: text, renamedFrom: phnoe}');
  expect((await previewOf(mistyped)).warnings).toBeUndefined();
  await applyPart(staging, crew('{name: phone, type: text}'));
  expect(await previewOf(crew('{name: tel, type: text, renamedFrom: mobile}'))).toMatchObject({
    target: { title: '1 change' },
    warnings: [expect.stringContaining('Crew has no field mobile to rename')],
  });
  await previewOf(mistyped);
  const { applied, left_alone } = await applyPart(staging, mistyped);
  expect(applied).toEqual([]);
  expect(left_alone).toContainEqual(expect.stringMatching(/phone may be meant.*accept "Crew.tel"/));
  expect((await applyPart(staging, mistyped, { accept: 'Crew.tel' })).applied).toEqual([
    'add field Crew.tel (text)',
  ]);
});

test('a failure halfway names the changes that were applied and those that were not', async () => {
  await applyPart(staging, crew('{name: full, type: text}, {name: phone, type: text}'));
  await create(staging, 'Crew', { full: 'Ann' });
  const part = crew(
    '{name: full, type: text, unique: true}, {name: phone, type: text, required: true}',
  );
  const { value } = await staging.insist('apply_schema', {
    content: `{version: 2, ${part}, menus: [{name: Crew}]}`,
    accept: 'Crew.full.unique,Crew.phone.required',
    dry_run: false,
  });
  expect(value.error.message).toMatch(
    /Changes applied: change field Crew.full unique[^,]*\. Not applied: change field Crew.phone required[^,]*, add menu item Crew\.$/,
  );
});

test('flawed graphs and dead links are warned of, and what the file creates is known', async () => {
  const start = (entity) => `{id: s, type: triggerEntity, parameters: {entityName: ${entity}}}`;
  const { warnings } = await previewOf(
    `${crew('{name: full, type: text}')},
     menus: [{name: A, href: /entity/Nope}, {name: B, href: /entity/Crew}, {name: C, href: /entity/Deals}],
     automations: [
       {name: good, graph: {nodes: [${start('Crew')}], edges: []}},
       {name: bad, graph: {nodes: [${start('Nope')}, {id: z, type: nonsense}],
                           edges: [{source: s, output: main, target: q}]}}]`,
  );
  expect(warnings).toEqual([
    expect.stringContaining('menu item "A" links to "/entity/Nope"'),
    expect.stringMatching(/^The automation "bad" has flaws: The edge .* dangles.*no entity "Nope"/),
  ]);
});

test("an automation's password stays out of the file, and each tenant keeps its own", async () => {
  const mail = (
    password,
    subject,
  ) => `entities: [], automations: [{name: Mail, graph: {edges: [], nodes: [{id: send, type: emailSend,
    parameters: {subject: ${subject}, smtp: {password: ${password}}, headers: [{name: Authorization, value: ${password}}]}}]}}]`;
  await create(production, 'Projects', { title: 'Depot' });
  await applyPart(staging, mail('made-up-one', 'New'));
  expect((await promote()).left_alone).toEqual([
    expect.stringMatching(/Mail.*secret send.(headers.value|smtp.password)/),
  ]);
  expect(readFileSync(source, 'utf8')).not.toContain('made-up');
  expect((await staging.ok('diff_schemas', { source })).changes).toEqual([]);

  await applyPart(production, mail('made-up-two', 'Old'));
  expect((await promote()).left_alone).toEqual([]);
  expect((await automationOf(production, 'Mail')).nodes[0].parameters).toEqual({
    subject: 'New',
    smtp: { password: 'made-up-two' },
    headers: [{ name: 'Authorization', value: 'made-up-two' }],
  });
  expect(await differences()).toEqual([]);
});

test.each([
  ['https://user:made-up@example.com/hook', false],
  ['https://example.com/hook?id=1&api_key=made-up', false],
  ['https://example.com/bot123:made-up/sendMessage', false],
  ['Bearer made-up-made-up-made-up', false],
  ['https://example.com:8443/made-up?page=2', true],
])('a parameter that holds %s is exported: %s', async (value, isExported) => {
  const node = `{id: send, type: emailSend, parameters: {subject: "${value}"}}`;
  await applyPart(
    staging,
    `entities: [], automations: [{name: Hook, graph: {edges: [], nodes: [${node}]}}]`,
  );
  const { text } = await staging.call('export_schema', { format: 'yaml' });
  expect([text.includes('Hook'), text.includes('made-up')]).toEqual([true, isExported]);
  expect((await staging.call('list_automation_node_types')).text).not.toMatch(/:made-up|=made-up/);
});

test('a secret in a list stays with its own item, and no mark reaches a tenant', async () => {
  const mail = (...accounts) =>
    `entities: [], automations: [{name: Mail, graph: {edges: [], nodes: [{id: send, type: emailSend,
      parameters: {accounts: ${JSON.stringify(accounts.map(([host, password]) => ({ host, password })))}}}]}}]`;
  const mark = { $secret: true };
  await applyPart(staging, mail(['a', 'made-up-a'], ['b', 1111], ['b', 2222]));
  const content = `{version: 2, ${mail(['b', mark], ['b', mark])}}`;
  expect((await staging.call('apply_schema', { content })).text).not.toMatch(/made-up|1111/);
  await applyText(staging, content);
  expect((await automationOf(staging, 'Mail')).nodes[0].parameters.accounts).toEqual([
    { host: 'b', password: 1111 },
    { host: 'b', password: 2222 },
  ]);
  expect((await applyPart(staging, mail(['b', mark]))).left_alone).toHaveLength(1);

  const nodes_json = [{ id: 'send', type: 'emailSend', parameters: { password: mark } }];
  expect((await staging.fails('create_automation', { name: 'New', nodes_json })).message).toContain(
    'send.password',
  );
});
