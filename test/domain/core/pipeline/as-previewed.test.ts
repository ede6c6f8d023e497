import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { memoryValues } from '../../../../src/adapters/driven/memory/memory-values.js';
import { CATALOG } from '../../../../src/domain/catalog.js';
import { useFaultProxy } from '../../../support/fault-proxy.js';
import { isWrite, useTenant } from '../../../support/harness.js';
import { prepareSample, SAMPLE_CALLS, useSamples } from '../../../support/sample-calls.js';

useSamples();
const tenant = useTenant({ rows: 30, directReads: true });
const proxy = useFaultProxy(tenant);

const WRITING = CATALOG.filter(({ effect }) => effect !== 'read' && effect !== 'local');
const DEALS = { entity_name: 'Deals' };
const upTo = (value) => ({ ...DEALS, filters_json: { field: 'id', comparator: '<=', value } });
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');
const nested = (depth) => [{ title: 'Same', ...(depth > 0 && { subtasks: nested(depth - 1) }) }];

/** Changes of many requests, which a cancellation meets halfway. */
const LONG_CALLS = [
  ['update_tasks', { where_json: { active: true }, shift_deadline: '+3d', priority: 'low' }],
  ['update_records', { ...upTo(25), fields_json: { code: 'X', tags: { add: [1] } } }],
  ['import_records', { ...DEALS, content: `title\n${lines(1100, () => 'Same')}` }],
  [
    'import_records',
    { ...DEALS, content: `id,code\n${lines(25, (id) => `${id},N`)}`, key_fields: 'id' },
  ],
  ['create_tasks', { tasks_json: nested(4) }],
  ['write_page', { page_id: 1, markdown: '- a\n  - b\n    - c\n\n| x |\n| - |\n| y |' }],
  ['write_page', { page_id: 1, markdown: 'New\n\n# Welcome\n\n- a\n  - b', mode: 'replace' }],
  ['merge_records', { entity_name: 'Companies', keep_id: 1, merge_ids: '2,3' }],
];

const scenarios = fc.record({
  cancelAt: fc.option(fc.nat(2), { freq: 3 }),
  overlaps: fc.boolean(),
  givesId: fc.boolean(),
  edit: fc.constantFrom('none', 'elsewhere', 'previewed'),
});

/** Each seed gives an operation other scenarios. A cancellation and an edit are always among them. */
function scenariosFor(seed, count) {
  const [first, second, ...more] = fc.sample(scenarios, { seed, numRuns: count });
  return [{ ...first, cancelAt: 0, edit: 'none' }, { ...second, edit: 'previewed' }, ...more];
}

/** What a request that the tenant took did to which rows, read from the wire alone. */
function effectsOf({ path, body, reply }) {
  const [, entity, verb, id] = /data\/([\w-]+)\/(\w+)\/?(\d*)/.exec(path) ?? [];
  const touching = (name, ids) => ids.map((one) => ({ touched: `${name} ${one}` }));
  const named = () => JSON.stringify(body).match(/\d+/g);
  if (path.includes('files/upload'))
    return touching('', [/"recordId":(\d+)/.exec(body)[1]]).map((one) => ({
      ...one,
      isFile: true,
    }));
  if (entity === 'custom-order') return touching(verb, body.instanceIds);
  if (verb === 'insert' || verb === 'copy')
    return [reply].flat().map((row) => ({ made: `${entity} ${row.id}` }));
  if (verb === 'update') return touching(entity, [id]);
  return entity ? touching(entity, named()) : [{ isSchema: true }];
}

async function rowsOfPreview(agent, preview_id) {
  const rows = [];
  for (let offset = 0; offset !== undefined;) {
    const { value, notes } = await agent.call('get_preview', { preview_id, offset });
    rows.push(...value.rows);
    offset = /offset=(\d+)/.exec(notes)?.[1];
  }
  return rows;
}

const isSchemaRow = ({ id, title }) => id === undefined && typeof title === 'string';

function expectExactly(rows, sent) {
  const effects = sent.flatMap(effectsOf);
  const made = effects.flatMap((one) => one.made ?? []);
  const requests = sent.flatMap(({ path, body }) =>
    /insert/.test(path) ? [] : path + JSON.stringify(body),
  );
  expect(requests).toEqual([...new Set(requests)]);
  expect(effects.some(({ isSchema }) => isSchema)).toBe(rows.some(isSchemaRow));
  // A schema is previewed by its parts, some of which the platform keeps as rows.
  if (rows.every(isSchemaRow)) return;
  const withoutEntity = effects.some(({ isFile }) => isFile);
  const previewed = rows.filter((row) => !isSchemaRow(row));
  const touched = effects.flatMap((one) => one.touched ?? []).filter((row) => !made.includes(row));
  expect(new Set(touched)).toEqual(
    new Set(
      previewed.flatMap(({ entity, id }) => (id ? `${withoutEntity ? '' : entity} ${id}` : [])),
    ),
  );
  expect(made.map((row) => row.split(' ')[0]).sort()).toEqual(
    previewed.flatMap(({ action, entity }) => (action === 'create' ? entity : [])).sort(),
  );
}

/** A colleague's edit. It answers whether it changed a value that the preview showed. */
async function editMeanwhile(rows, edit) {
  if (edit === 'elsewhere')
    await tenant.raw('data/Deals/update/30', { fields: { probability: 1 } });
  const fieldOf = (row) =>
    ['title', 'code', 'name', 'content'].find((name) => name in (row.old ?? {}));
  const row = edit === 'previewed' && rows.find((one) => one.id && fieldOf(one));
  if (!row) return false;
  await tenant.raw(`data/${row.entity}/update/${row.id}`, { fields: { [fieldOf(row)]: 'Theirs' } });
  return true;
}

/** An operation with no gate is previewed only to a person, so one is asked. */
async function connectAll(gate) {
  const [kept, asked, readers] = [memoryValues(), [], []];
  const set = (key, ...rest) => (asked.push(/ (\S+) rows$/.exec(key)?.[1]), kept.set(key, ...rest));
  const get = (key) => kept.get(key).finally(() => readers.pop()?.());
  const person = () => ({ action: 'accept', content: { approve: true } });
  const variables = gate ? {} : { SUPPA_CONFIRM: 'person' };
  const connect = () =>
    proxy.connect(variables, { person, ports: { previews: { ...kept, set, get } } });
  return {
    agent: await connect(),
    other: await connect(),
    keptId: () => asked.find(Boolean),
    /** Resolves once a call has arrived at the gate. */
    arrival: () => new Promise((resolve) => readers.push(resolve)),
  };
}

async function play({ name, gate }, given, { cancelAt, overlaps, givesId, edit }) {
  tenant.sandbox.reset();
  proxy.clear();
  const { agent, other, keptId, arrival } = await connectAll(gate);
  const args = { ...given, ...(await prepareSample({ ...tenant, ...agent }, name)) };
  const preview_id = gate && (await agent.ok(name, args)).preview_id;
  const shown = gate ? await rowsOfPreview(agent, preview_id) : [];
  const isOutdated = await editMeanwhile(shown, edit);

  const [sent, cancel] = [[], new AbortController()];
  const applying = { ...args, ...(gate && { confirm: true, ...(givesId && { preview_id }) }) };
  const repeats = [];
  let count = 0;
  proxy.on(/./, async ({ path, body, forward }) => {
    const isWriting = body !== undefined && isWrite({ method: 'POST', path });
    const at = isWriting ? count++ : -1;
    if (at === 0 && overlaps) {
      repeats.push(other.call(name, applying));
      await arrival();
    }
    if (at === cancelAt) cancel.abort();
    const reply = await forward();
    if (isWriting && reply.status < 300) sent.push({ path, body, reply: reply.body });
    return reply;
  });
  const first = await agent.call(name, applying, { signal: cancel.signal }).catch(() => undefined);
  if (!first && !overlaps) repeats.push(other.call(name, applying));
  const answers = [first ?? [], await Promise.all(repeats)].flat();

  if (isOutdated) return expect([first.value.error.code, sent]).toEqual(['stale_preview', []]);
  expect(answers.filter(({ isError }) => isError).map(({ text }) => text)).toEqual([]);
  expect(new Set(answers.map(({ notes }) => /change_id: (\w+)/.exec(notes)[1])).size).toBe(1);
  if (gate) {
    const again = await other.ok(name, { ...applying, preview_id });
    expect(again.already_applied).toBe(true);
  }
  expectExactly(gate ? shown : await rowsOfPreview(agent, keptId()), sent);
}

async function playAll(name, args, seed, count) {
  const operation = WRITING.find((one) => one.name === name);
  for (const scenario of scenariosFor(seed, count))
    await play(operation, args, scenario).catch((error) => {
      throw new Error(`In ${JSON.stringify(scenario)}: ${error.message}`, { cause: error });
    });
}

test.each(WRITING.map(({ name }, at) => [name, at]))(
  '%s writes the rows of its preview, once, under repeats, cancellations and edits',
  (name, at) => playAll(name, SAMPLE_CALLS[name], 20270120 + at, 2),
);

test.each(LONG_CALLS.map((call, at) => [...call, at]))(
  'so does a long %s (case %#)',
  (name, args, at) => playAll(name, args, 20270220 + at, 5),
);
