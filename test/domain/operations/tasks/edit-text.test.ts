import { expect, test } from '@jest/globals';
import { proseToHtml } from '../../../../src/domain/base/text/html.js';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();

test.each([
  ['**Hi** a*b*c __init__ <Row>', '<p><strong>Hi</strong> a*b*c __init__ &lt;Row&gt;</p>'],
  ['- a\n- [b](https://x.test)', '<ul><li>a</li><li><a href="https://x.test">b</a></li></ul>'],
  ['1. a\n5. b', '<p>1. a<br>5. b</p>'],
  ['- 2**3**4 rows[0](x)', '<p>- 2**3**4 rows[0](x)</p>'],
  ['<b>N</b> List<Row> <ops@x.test>', '<b>N</b> List&lt;Row&gt; &lt;ops@x.test&gt;'],
])('%j is stored as %j', async (text, html) => {
  expect(await proseToHtml(text)).toBe(html);
});

test('a description is Markdown, and an imported cell is not', async () => {
  await tenant.ok('create_task', { title: 'A', description: '**x**' });
  const content = 'title,htmlDescription\nB,**y**';
  await tenant.ok('import_records', { entity_name: 'Tasks', content, dry_run: false });
  expect(JSON.stringify(tenant.writes())).toMatch(/<strong>x<\/strong>.*<p>\*\*y\*\*<\/p>/);
});

test('a name is a mention, and an address or a stranger is not', async () => {
  const content = '@Taras Shevchuk ask a@Taras.test or @Taras Nobody';
  expect((await tenant.call('add_comment', { task_id: 1, content })).notes).toMatch(/Nobody stays/);
  expect(tenant.writes()[0].body.fields[0].content).toMatch(
    /^<p><a [^>]*data-id="2">@Taras Shevchuk<\/a>&nbsp;ask a@Taras.test or @Taras Nobody<\/p>$/,
  );
});

test.each([
  ['update_comment', { comment_id: 1, content: 'New' }],
  ['delete_comment', { comment_id: 1 }],
])('%s warns of the author, and is undone', async (name, args) => {
  const read = () => tenant.ok('get_record', { entity_name: 'TasksComments', record_id: 1 });
  expect(JSON.stringify(await tenant.call(name, args))).toMatch(/by Anna Miller, not by you/);
  await tenant.ok(name, { ...args, confirm: true });
  await tenant.ok('undo', { confirm: true });
  expect(JSON.stringify(await read())).toContain('The mock-ups are ready.');
});

test('edit_page changes one passage and keeps every id', async () => {
  const page = { page_id: 1, confirm: true };
  await tenant.ok('write_page', { ...page, markdown: 'One cat.\n\nTwo cats.', mode: 'replace' });
  const read = () => tenant.ok('read_page', { page_id: 1, with_ids: true });
  const before = await read();
  const edit = (old_text) => tenant.call('edit_page', { ...page, old_text, new_text: 'Ten' });
  expect(JSON.stringify(await edit('cat'))).toMatch(/more than once/);
  expect(JSON.stringify(await edit('dog'))).toMatch(/does not hold/);
  await edit('Two');
  expect(await read()).toBe(before.replace('Two', 'Ten'));
});

test.each([
  [1, 'Welcome'],
  [2, 'Left column'],
])('edit_page leaves the other blocks of page %d alone', async (page_id, old_text) => {
  const edit = { page_id, old_text, new_text: 'New' };
  expect((await tenant.ok('edit_page', edit)).proposed_changes.sample_changes).toMatchObject([
    {
      old: { text: expect.stringContaining(old_text) },
      new: { text: expect.stringMatching(/New$/) },
    },
  ]);
  const counts = { id: page_id, added: 0, changed: 1, moved: 0, removed: 0 };
  expect(await tenant.ok('edit_page', { ...edit, confirm: true })).toEqual(counts);
});
