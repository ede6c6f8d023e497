import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { presentationText } from '../../../../src/domain/core/presentation/presentation-text.js';
import { wordDiff } from '../../../../src/domain/core/presentation/word-diff.js';
import { createSuppa } from '../../../../src/index.js';
import { useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant({ rows: 33 });
const library = (env = {}) =>
  createSuppa({ env: { ...tenant.variables(), ...env }, ports: { clock: tenant.clock } });
const presented = async (name, args, env) =>
  (await library(env).call(name, args, { presents: true })).presentation;
const linesOf = ({ sections }) => sections.flatMap(({ lines }) => lines);
const marked = ({ diff }) => diff.filter(({ mark }) => mark).map(({ text }) => text);
const task = async (fields_json, env) =>
  linesOf(await presented('update_task', { task_id: 5, fields_json }, env));
const deal = async (fields_json) =>
  linesOf(await presented('update_record', { entity_name: 'Deals', record_id: 1, fields_json }));
const store = (path, fields) => tenant.raw(`data/${path}`, { fields });
const LEAD = 'Many words come first. '.repeat(30);

test("has labels, titles and the user's times, in their language", async () => {
  const change = { assignedTo: 'Ігор', priority: 'low', deadline: '2027-02-01T07:30:00Z' };
  expect(await task(change, { SUPPA_LANG: 'uk' })).toEqual([
    { label: 'Виконавець', now: 'Олена Коваль', after: 'Ігор Мельник' },
    { label: 'Пріоритет', now: 'Терміновий', after: 'Низький' },
    expect.objectContaining({ after: '1 лют. 2027, 09:30' }),
  ]);
  expect((await task(change, { SUPPA_TZ: 'Asia/Tokyo' }))[2].after).toBe('1 Feb 2027, 16:30');
});

test("shows a long new value, while the agent's preview only sizes it", async () => {
  const args = { task_id: 5, title: 'Довга назва. '.repeat(17).trim() };
  const { value, presentation } = await library().call('update_task', args, { presents: true });
  expect(linesOf(presentation)[0].after).toBe(args.title);
  const plain = (await library().call('update_task', args)).value;
  expect(value).toEqual({ ...plain, preview_id: value.preview_id });
  expect(value.proposed_changes.title).toMatch(/^<220 chars/);
});

test('tells namesakes apart', async () => {
  const [first, second] = await tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
  await store('Deals/update/1', { company: { id: first } });
  expect(await deal({ company: second })).toMatchObject([
    { now: `Twin (#${first})`, after: `Twin (#${second})` },
  ]);
});

test.each([
  [
    'a link',
    '<a href="https://a.test">it</a>',
    '<a href="https://b.test">it</a>',
    /a\.test.*b\.test/,
  ],
  ['a number', 'costs 100 now', 'costs 900 now', /^100 900$/],
  ['only the markup', 'it is so', 'it <b>is</b> so', /<b>is/],
])('marks %s that changes late in a description', async (_what, old, next, expected) => {
  await store('Tasks/update/5', { htmlDescription: `<p>${LEAD}${old}</p>` });
  const [line] = await task({ htmlDescription: `<p>${LEAD}${next}</p>` });
  expect(marked(line).join(' ')).toMatch(expected);
  expect(line.diff[0].text.length).toBeLessThan(60);
});

test.each([
  ['a tick', '- [ ] Call', '- [x] Call', /\[ \][^]*\[x\]/],
  ['a link', `${LEAD}[it](https://a.test)`, `${LEAD}[it](https://b.test)`, /a\.test.*b\.test/],
  ['a number', `${LEAD}100`, `${LEAD}900`, /\[-100-\]\{\+900\+\}/],
])('shows %s that changes on a page', async (_what, old, next, expected) => {
  const page = { page_id: 1, mode: 'replace' };
  await tenant.ok('write_page', { ...page, markdown: old, confirm: true });
  const shown = await presented('write_page', { ...page, markdown: next });
  expect(presentationText(shown)).toMatch(expected);
  expect(shown.facts).toEqual(['Blocks · To change: 1']);
});

test('shows a change that is lost in reading by its stored values', async () => {
  await store('Tasks/update/5', { deadline: '2027-02-01T07:30:00.000Z' });
  expect(await task({ deadline: '2027-02-01T07:30:45Z' })).toMatchObject([
    { now: '"2027-02-01T07:30:00.000Z"', after: '"2027-02-01T07:30:45.000Z"' },
  ]);
});

async function question(name, args) {
  let asked;
  const person = { approve: async (text) => ((asked = text), false) };
  await expect(
    library({ SUPPA_CONFIRM: 'person' }).call(name, args, { person }),
  ).rejects.toMatchObject({ code: 'not_approved' });
  return asked;
}

test('shows a file that joins an empty field, and one that joins another', async () => {
  const args = { task_id: 3, file_path: 'LICENSE' };
  expect(await question('attach_file', args)).toMatch(/Attachments: \(empty\) → .*LICENSE/);
  await library().call('attach_file', args);
  expect(await question('attach_file', args)).toMatch(/LICENSE[\s,│]+\{\+.*LICENSE\+\}/);
});

test("words a filter on a date as that day, in the user's zone", async () => {
  const filters_json = [
    { field: 'expectedClose', comparator: 'between', value: ['2027-01-01', '2027-02-10'] },
  ];
  const args = { entity_name: 'Deals', filters_json };
  const { facts } = await presented('delete_records', args, { SUPPA_TZ: 'America/Los_Angeles' });
  expect(facts[0]).toMatch(/1 Jan 2027 and .*10 Feb 2027/);
});

const MARKUP = '<div class="a">x</div>';
const FENCED = ['```html', MARKUP, '```'].join('\n');

test.each([
  ['update_block', { block_id: 16, title: MARKUP, confirm: true }],
  ['create_page', { doc_id: 1, title: 'New', markdown: FENCED }],
  ['write_page', { page_id: 1, markdown: FENCED, mode: 'append', confirm: true }],
])('%s shows code whole, although it opens like HTML', async (name, args) => {
  expect(await question(name, args)).toContain(MARKUP);
});

test('shows JSON as data, with its order, repeats and types', async () => {
  await store('Deals/update/1', { meta: { list: [1, 1, 2], html: 'a', at: 'a', count: 1 } });
  const at = '2027-01-01T10:01:30Z';
  expect(await deal({ meta: { list: [2, 1, 3], html: MARKUP, at, count: '2' } })).toEqual([
    { label: 'Meta › list', now: '1, 1, 2', after: '2, 1, 3' },
    { label: 'Meta › html', now: 'a', after: MARKUP },
    { label: 'Meta › at', now: 'a', after: at },
    { label: 'Meta › count', now: '1', after: '"2"' },
  ]);
});

test('shows that a video and a strike go, when the words change too', async () => {
  await store('Deals/update/1', { notes: '<p>Pay <s>now</s></p><iframe src="/v/1"></iframe>' });
  expect(await deal({ notes: 'Do pay now' })).toMatchObject([{ now: 'Pay ~~now~~\n[](/v/1)' }]);
});

test("shows a new record's tabular rows, each by its own fields", async () => {
  const fields_json = { title: 'New', items: [{ product: 'A', quantity: 2 }, { product: 'B' }] };
  expect(await question('create_record', { entity_name: 'Deals', fields_json })).toMatch(
    /Title: New\n\nTo add: .+\n {2}Product: A\n {2}Quantity: 2\n {2}Owner: New\n\nTo add: .+\n {2}Product: B\n {2}Owner: New$/,
  );
});

test('shows what a merge fills by its labels, and a date as that day in any zone', async () => {
  await store('Deals/update/1', { expectedClose: null });
  await store('Deals/update/2', { expectedClose: '2027-03-01T00:00:00.000Z' });
  const args = { entity_name: 'Deals', keep_id: 1, merge_ids: [2] };
  const shown = await presented('merge_records', args, { SUPPA_TZ: 'America/Los_Angeles' });
  expect(presentationText(shown)).toMatch(
    /Expected close: \(empty\) → 1 Mar 2027\n[^]*Deal items #3 [^]*To delete: #2 [^]*Amount: 52430.38/,
  );
});

test("shows an import's late row that is the first to change some field", async () => {
  const rows = [1, 2, 3, 4, 5, 6, 7].map((id) => `${id},1,${id === 7 ? 3 : ''}`);
  const content = ['id,amount,probability', ...rows].join('\n');
  const shown = await presented('import_records', {
    entity_name: 'Deals',
    content,
    key_fields: 'id',
  });
  expect(linesOf(shown)).toContainEqual(
    expect.objectContaining({ label: 'Probability', after: '3' }),
  );
});

describe('a batch', () => {
  const deals = (args) => presented('update_records', { entity_name: 'Deals', ...args });

  test('has its filter in words, and says how much of it is shown', async () => {
    const either = [
      { field: 'stage', comparator: 'in', value: ['won', 'lost'] },
      { field: 'owner', comparator: '!=', value: 'Ігор' },
      { field: 'id', comparator: '>', value: 0 },
    ];
    const { facts, sections, sample } = await deals({
      fields_json: { title: 'Same' },
      filters_json: [
        { field: 'createdAt', comparator: '<', value: '2030-01-01' },
        { operator: 'or', filters: either },
      ],
    });
    expect([...facts.slice(0, 2), sample.text]).toEqual([
      expect.stringMatching(
        /^Where Created.* is before 1 Jan 2030, 00:00 and \(Stage is one of Won, Lost or Owner is not Ігор Мельник or I[dD] is more than 0\)$/,
      ),
      'To change: 33',
      'Showing 5 of 33',
    ]);
    expect(sections.map(({ lines }) => lines[0].after)).toEqual(Array(5).fill('Same'));
    expect(sections[0].title).toBe("#1 O'Neill & Sons: Support plan #1");
  });

  test('names the person who leaves a list', async () => {
    await store('Tasks/update/1', { watchers: [{ id: 1 }, { id: 4 }] });
    const { fullName } = await tenant.row('Users', 4, { fullName: true });
    const shown = await presented('update_tasks', {
      task_ids: [1],
      fields_json: { watchers: { remove: [4] } },
    });
    expect(linesOf(shown)[0].diff.at(-1)).toEqual({ text: fullName, mark: 'removed' });
  });

  test('shows a field named status, although the first records have that value already', async () => {
    await tenant.ok('add_field', {
      entity_name: 'Deals',
      field_name: 'status',
      field_type: 'text',
    });
    for (const id of [1, 2, 3, 4, 5, 6]) await store(`Deals/update/${id}`, { status: 'open' });
    const record_ids = [1, 2, 3, 4, 5, 6, 7, 999];
    const shown = await deals({ record_ids, fields_json: { title: 'x', status: 'open' } });
    expect(linesOf(shown).slice(-2)).toEqual([
      { label: 'Status', now: '(empty)', after: 'open' },
      { label: 'Not found', now: null, after: '#999' },
    ]);
    expect([...shown.facts, shown.sample.text]).toEqual([
      'To change: 7 · Left out: 1',
      'Showing 6 of 7',
    ]);
  });
});

test('names the records that an undo brings back', async () => {
  await tenant.ok('delete_records', { entity_name: 'Deals', record_ids: [1], confirm: true });
  expect((await presented('undo', {})).sections[0].title).toBe(
    "To restore: #1 O'Neill & Sons: Support plan #1",
  );
});

test("has an import's rows, and each column and row that it leaves out", async () => {
  const content = 'title,owner,amount,remark\nNew,Ігор Мельник,5,x\nBad,,many,y';
  const text = presentationText(
    await presented('import_records', { entity_name: 'Deals', content, skip_invalid: true }),
  );
  expect(text).toMatch(/To add: 1 · Left out: 1[^]*Owner: Ігор Мельник[^]*remark[^]*Row 3/);
});

test('shows no title from an entity that the policy hides', async () => {
  await store('Deals/update/1', { company: { id: 1 } });
  const args = { entity_name: 'Deals', record_ids: [1], fields_json: { company: { id: 2 } } };
  const shown = await presented('update_records', args, { SUPPA_DENIED_ENTITIES: 'Companies' });
  expect(linesOf(shown)).toMatchObject([{ now: '#1', after: '#2' }]);
});

test('a word diff of short texts holds each side whole', () => {
  const text = fc
    .array(fc.constantFrom('a', 'б', 'see', '1', '\n'), { maxLength: 6 })
    .map((words) => words.join(' '));
  const side = (pieces, without) =>
    pieces.flatMap(({ text: part, mark }) => (mark === without ? [] : part)).join('');
  holds(
    fc.property(text, text, (old, next) => {
      const pieces = wordDiff(`So ${old}`, `So ${next}`);
      expect([side(pieces, 'added'), side(pieces, 'removed')]).toEqual([`So ${old}`, `So ${next}`]);
    }),
  );
});
