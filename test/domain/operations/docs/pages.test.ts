import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { blocksToMarkdown } from '../../../../src/domain/operations/docs/markdown/blocks-to-markdown.js';
import { markdownToBlocks } from '../../../../src/domain/operations/docs/markdown/markdown-to-blocks.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';
import { asBlocks, randomDrafts } from '../../../support/random-pages.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant({ maxPageSize: 100, directReads: true });
const proxy = useFaultProxy(tenant);
const [ONBOARDING, RESOURCES, EMPTY] = [1, 2, 3];
const read = (page_id) => tenant.ok('read_page', { page_id });
const replace = (page_id, markdown, confirm = true) =>
  tenant.ok('write_page', { page_id, markdown, mode: 'replace', confirm });
const stored = () =>
  tenant.rows('PageBlocks', {
    type: true,
    properties: true,
    format: true,
    parent: true,
    attachments: true,
  });

test('a page reads as Markdown, without its deleted blocks', async () => {
  expect(await read(ONBOARDING)).toMatchSnapshot();
  expect(await read(RESOURCES)).toMatchSnapshot();
});

test.each([ONBOARDING, RESOURCES])(
  'page %i written back as read, with ids or not, sends nothing',
  async (page_id) => {
    for (const with_ids of [false, true])
      await replace(page_id, await tenant.ok('read_page', { page_id, with_ids }));
    expect(tenant.writes()).toEqual([]);
  },
);

test.each([
  [ONBOARDING, 'opens at 9:00', 'opens at 8:00'],
  [ONBOARDING, 'Badge', 'Pass'],
  [ONBOARDING, 'Sales', 'Marketing'],
  [ONBOARDING, 'start()', 'stop()'],
  [ONBOARDING, 'front desk', 'help desk'],
  [RESOURCES, 'Everything', 'All'],
  [RESOURCES, 'Left', 'First'],
  [RESOURCES, 'roadmap', 'plans'],
])('on page %i, changing %j sends one write and changes no other byte', async (page, from, to) => {
  const before = JSON.stringify(await stored());
  await replace(page, (await read(page)).replace(from, to));
  expect(tenant.writes()).toHaveLength(1);
  expect(JSON.stringify(await stored())).toBe(before.replace(from, to));
});

test('an edit keeps the colours, mentions and unknown things in and around it', async () => {
  const title =
    '<p><span style="color:#f00">Ask</span> <a class="mention-user" id="mention-7" data-id="7">@Sean</a>&nbsp;today</p>';
  const page = { id: EMPTY };
  await tenant.insert(
    'PageBlocks',
    { page, type: 'whiteboard', properties: { shapes: [1, 2] } },
    { page, type: 'text', properties: { title: '<p></p>' } },
    { page, type: 'text', properties: { title, align: 'left' }, format: { block_color: 'red' } },
  );
  const before = JSON.stringify(await stored());
  await replace(EMPTY, (await read(EMPTY)).replace('today', 'soon'));
  expect(JSON.stringify(await stored())).toBe(before.replace('today', 'soon'));
});

test('a preview names what would be lost, and goes stale with an edit that it would lose', async () => {
  const markdown = (await read(RESOURCES)).replace(/\[Price list.*/, '');
  const { warnings, preview_id } = await replace(RESOURCES, markdown, false);
  expect(warnings).toEqual([expect.stringMatching(/attachment "Price list".*price-list.csv/)]);
  const unlinked = (await read(ONBOARDING))
    .replace(/\[wiki\]\(.*?\)/, 'wiki')
    .replace(/> \[!NOTE.*\n.*/, '');
  expect((await replace(ONBOARDING, unlinked, false)).warnings.join()).toMatch(
    /colour yellow.*a link/,
  );
  await tenant.insert('PageBlocks', {
    page: { id: RESOURCES },
    type: 'text',
    properties: { title: '<p>Added meanwhile</p>' },
  });
  const args = { page_id: RESOURCES, markdown, mode: 'replace', confirm: true, preview_id };
  expect((await tenant.fails('write_page', args)).code).toBe('stale_preview');
});

test('a block that is moved or indented keeps its id', async () => {
  const before = ids(await stored());
  const markdown = `# Welcome\n\n${(await read(ONBOARDING)).replace('# Welcome\n\n', '')}`
    .replace('- Meet', '  - Meet')
    .replace('  - Laptop\n  - Badge', '  - Badge\n  - Laptop');
  expect(await replace(ONBOARDING, markdown)).toMatchObject({
    added: 0,
    changed: 0,
    moved: 2,
    removed: 0,
  });
  expect([await read(ONBOARDING), ids(await stored())]).toEqual([markdown, before]);
});

test('whatever a page held, it reads as what replaced it', () =>
  holds(
    fc.asyncProperty(randomDrafts, async (drafts) => {
      const markdown = blocksToMarkdown(
        asBlocks(markdownToBlocks(blocksToMarkdown(asBlocks(drafts)))),
      );
      await replace(ONBOARDING, markdown);
      expect(await read(ONBOARDING)).toBe(markdown);
    }),
    30,
  ));

test('500 blocks are appended in a few requests, and 2,000 are read whole in pieces', async () => {
  const part = (from) =>
    Array.from({ length: 500 }, (_, at) => `Paragraph number ${from + at} of this page\n`).join(
      '\n',
    );
  const parts = [0, 500, 1000, 1500].map(part);
  for (const markdown of parts)
    await tenant.ok('write_page', { page_id: EMPTY, markdown, confirm: true });
  // 500 blocks are two requests of 90 KB at most.
  expect([tenant.writes().length, tenant.requests.length]).toEqual([8, 14]);
  const pieces = [];
  for (let offset = '0'; offset;) {
    const { text, notes } = await tenant.call('read_page', { page_id: EMPTY, offset });
    expect(text.length + notes.length).toBeLessThan(40_000);
    pieces.push(text);
    offset = /offset=(\d+)/.exec(notes)?.[1];
  }
  expect([pieces.length, pieces.join('')]).toEqual([2, parts.join('\n')]);
});

test('a write that stops halfway says what was done, and has removed nothing', async () => {
  const before = ids(await stored());
  proxy.on(/custom-order/, answers(403));
  const args = {
    page_id: ONBOARDING,
    markdown: '---\n\n---\n\n---\n\n# Welcome',
    mode: 'replace',
    confirm: true,
  };
  const { message } = await (await proxy.connect()).fails('write_page', args);
  const added = ids(await stored()).slice(before.length);
  expect(message).toContain(`Already applied: insert PageBlocks (new id ${added[0]}-${added[1]})`);
  expect(ids(await stored())).toEqual([...before, ...added]);
});

test('with deletes off, a replacement that removes is refused before its first write', async () => {
  const agent = await tenant.connect({ SUPPA_ENABLE_DELETE: 'false' });
  const error = await agent.fails('write_page', {
    page_id: ONBOARDING,
    markdown: 'New',
    mode: 'replace',
    confirm: true,
  });
  expect([error.code, tenant.writes()]).toEqual(['refused_by_policy', []]);
});

test('create_page fills the page, and get_doc shows it in the tree', async () => {
  const markdown = '# План\n\n- [ ] one\n  1. two\n';
  const { id, blocks } = await tenant.ok('create_page', {
    doc_id: 1,
    parent_id: RESOURCES,
    title: 'Plan',
    markdown,
  });
  expect([blocks, await read(id)]).toEqual([3, markdown]);
  expect((await tenant.ok('get_doc', { doc_id: 1 })).pages).toEqual([
    {
      id: 1,
      title: 'Onboarding',
      pages: [{ id: 2, title: 'Resources', pages: [{ id, title: 'Plan' }] }],
    },
    { id: 3, title: 'Holidays' },
  ]);
  expect(
    (await tenant.fails('create_page', { doc_id: 2, parent_id: 1, title: 'x' })).message,
  ).toContain('not in doc 2');
});

const oneCell = (content) => ({
  title: '',
  table: {
    columns: [{ id: 'c' }],
    headerRow: true,
    rows: [{ id: 'r', cells: [{ columnId: 'c', content }] }],
  },
});

test.each([
  ['text', { title: '<p>today <a target="_blank" href="slack://today">chat</a></p>' }],
  ['text', { title: '<p style="text-align:center">&nbsp;&nbsp;today</p><p>next</p>' }],
  [
    'text',
    { title: '<p>today <img src="https://example.com/a.png"><span data-latex="x"></span></p>' },
  ],
  ['banner', { title: '<p><b>Sale</b> today</p>' }],
  ['page', { title: 'For today' }],
  ['table', oneCell('<p style="text-align:right">today</p>')],
])('new words in a %s leave the rest of %j as stored', async (type, properties) => {
  await tenant.insert('PageBlocks', { page: { id: EMPTY }, type, properties });
  const before = JSON.stringify(await stored());
  for (const [from, to] of [
    ['today', 'this week'],
    ['this week', 'this week or next'],
  ])
    await replace(EMPTY, (await read(EMPTY)).replace(from, to));
  expect(JSON.stringify(await stored())).toBe(before.replace('today', 'this week or next'));
});

test('edit_page replaces every occurrence if it is told to', async () => {
  await tenant.applied('write_page', {
    page_id: 1,
    markdown: 'Acme and [Acme](https://example.com/Acme)\n\n- Acme',
    confirm: true,
  });
  await tenant.applied('edit_page', {
    page_id: 1,
    old_text: 'Acme',
    new_text: 'Beta',
    replace_all: true,
    confirm: true,
  });
  expect((await tenant.ok('read_page', { page_id: 1 })).match(/Acme|Beta/g)).toEqual([
    'Beta',
    'Beta',
    'Acme',
    'Beta',
  ]);
});
