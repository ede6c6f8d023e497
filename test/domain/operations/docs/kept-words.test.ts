import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { proseToHtml } from '../../../../src/domain/base/text/html.js';
import { Losses } from '../../../../src/domain/base/text/losses.js';
import { draftsOfMarkdown } from '../../../../src/domain/operations/docs/markdown-argument.js';
import { useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant();
const EMPTY = 3;

async function created(markdown) {
  const { value, notes } = await tenant.call('create_page', { doc_id: 1, title: 'T', markdown });
  return { notes, read: (await tenant.ok('read_page', { page_id: value.id })).trim() };
}

test.each([
  ['[call](viber://chat?number=1) [files](sftp://a.test/x)'],
  ['1999. We opened', '1999\\. We opened'],
  ['Put <b value> or <i> or <host:port>', 'Put \\<b value> or \\<i> or \\<host:port>'],
  ['<details of the deal>', '\\<details of the deal>'],
  ['Sales fell[^a].\n\n[^a]: Audit', 'Sales fell\\[^a].\n\n\\[^a]: Audit'],
  ['1. a\n1. b', '1. a\n2. b'],
  [
    '<aside>\n💡 Ask **early**.\n\nOr late.\n\n</aside>\n\nBye',
    '> [!NOTE]\n> 💡 Ask **early**.\n>\n> Or late.\n\nBye',
  ],
  ['---\nNote: one\n\nThen two\n\n---', '***\n\nNote: one\n\nThen two\n\n***'],
])('a page keeps %j and has nothing to say', async (markdown, read = markdown) => {
  const page = await created(markdown);
  expect(page.read).toBe(read);
  expect(page.notes).not.toMatch(/left out|A page |Not made/);
});

test.each([
  ['1. Mix\n\nWait\n\n2. Bake', '1. Mix\n\nWait\n\n1. Bake', /2 becomes 1 \(.*Bake/],
  ['1. [ ] Pay', '- [ ] Pay', /1 is left out/],
  ['> [!CAUTION]\n> Hot', '> [!NOTE]\n> **Caution:** Hot', /one kind of callout.*CAUTION/],
  ['---\nowner: Ann\n---\nHi', '```yaml\nowner: Ann\n```\n\nHi', /front matter/],
  ['[go](vbscript:run)', '<a>go</a>', /can run code: “vbscript:run”/],
  ['![Plan](Our%20office/plan.png)', 'Plan', /files on a disk.*plan\.png/],
  ['Hi <!-- ask Ann -->', 'Hi', /comments.*ask Ann/],
  ['Hi\n\n[todo]: tomorrow', 'Hi', /definitions.*tomorrow/],
])('%j is named by every way of writing a page', async (markdown, read, note) => {
  expect(await created(markdown)).toEqual({ read, notes: expect.stringMatching(note) });
  await tenant.ok('write_page', { page_id: EMPTY, markdown: 'old', confirm: true });
  for (const [name, args] of [
    ['write_page', { markdown }],
    ['write_page', { markdown, mode: 'replace' }],
    ['edit_page', { old_text: 'old', new_text: markdown }],
  ])
    expect((await tenant.call(name, { page_id: EMPTY, ...args })).text).toMatch(note);
});

test('an appended list is counted on from the one that ends the page', async () => {
  const append = (markdown, confirm) =>
    tenant.call('write_page', { page_id: EMPTY, markdown, confirm });
  await append('1. a\n2. b', true);
  expect((await append('3. c')).text).not.toMatch(/becomes/);
  expect((await append('1. c')).text).toMatch(/1 becomes 3/);
});

test.each([
  [
    '<b>Run</b> cd <path>, set <title> of Set<Id>',
    '<b>Run</b> cd &lt;path&gt;, set &lt;title&gt; of Set&lt;Id&gt;',
  ],
  ['<a href="tg://user?id=1">Ann</a>', '<a href="tg://user?id=1">Ann</a>'],
  ['[Ann](skype:ann)', '<p><a href="skype:ann">Ann</a></p>'],
  ['<p><img src="data:image/png;base64,AA"></p>', '<p><img src="data:image/png;base64,AA" /></p>'],
  ['<a href="java&#9;script:x">a</a>', '<a>a</a>', 1],
  ['<a href="DATA:text/html,x">a</a>', '<a>a</a>', 1],
  ['[a](javascript:x)', '<p>[a](javascript:x)</p>', 1],
])('the description %j is stored as %j', async (text, html, notes = 0) => {
  const losses = new Losses();
  expect(await proseToHtml(text, losses)).toBe(html);
  expect(losses.notices()).toHaveLength(notes);
});

test('a description and a comment say which link was refused', async () => {
  const text = '<a href="javascript:go()">a</a>';
  for (const { notes } of [
    await tenant.call('create_task', { title: 'T', description: text }),
    await tenant.call('add_comment', { task_id: 1, content: text }),
  ])
    expect(notes).toContain('can run code: “javascript:go()”');
});

/** Each `W` becomes a word that occurs once. */
const PIECES = [
  ...[
    'W',
    '<W>',
    '<a W>',
    '<W@W.test>',
    '<W:W>',
    '<!W>',
    '<?W?>',
    '</W>',
    'List<W, W>',
    '<b>W</b>',
  ],
  ...['<title> W', '<div W>', '<p W>', '<details W>', '<h2 W>W</h2>', '<b W=W>W</b>', '<a href="W'],
  ...['<!-- W -->', '<!-- W', '<script>W</script>', '<iframe src="W"></iframe>', '<img alt="W">'],
  ...['[W](tg://W)', '[W](javascript:W)', '[W](https://W "W")', '![W](https://W "W")', '**W**'],
  ...[
    '[![W](https://W)](ftp://W)',
    '[^W]',
    '[^W]: W',
    '[W]: W',
    '> [!TIP] W',
    '- W',
    '7. W',
    '# W',
  ],
  ...['```W W\nW\n```', '---\nW: W\n---', 'W|W\n-|-\nW|W|W', '<details><summary>W <i W></summary>'],
];

const texts = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', '\n', '\n\n')), { maxLength: 4 })
  .map((pieces) => {
    let count = 0;
    return pieces
      .flat()
      .join('')
      .replaceAll('W', () => `w${(count += 1)}x`);
  });

const missing = (text, result) =>
  (text.match(/w\d+x/g) ?? []).filter((word) => !result.includes(word));

test('no word of a page is lost without a note', () =>
  holds(
    fc.asyncProperty(texts, async (text) => {
      expect(missing(text, JSON.stringify(await draftsOfMarkdown(text)))).toEqual([]);
    }),
    2000,
  ));

test('no word of a description is lost without a note', () =>
  holds(
    fc.asyncProperty(fc.constantFrom('', '<p>a</p>'), texts, async (opening, text) => {
      const losses = new Losses();
      const html = await proseToHtml(opening + text, losses);
      expect(
        missing(
          text,
          html +
            losses
              .notices()
              .map((one) => one.text)
              .join(),
        ),
      ).toEqual([]);
    }),
    2000,
  ));

test.each([
  ['## Steps\n\n> Wait', '<h2>Steps</h2><blockquote><p>Wait</p></blockquote>'],
  [
    '| a |\n|---|\n| 1 |',
    '<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>1</td></tr></tbody></table>',
  ],
  ['| a |\n|---|\n| 1 | 2 |', '<p>| a |<br>|---|<br>| 1 | 2 |</p>'],
  ['# of users', '<p># of users</p>'],
  ['**Load**\n> 5 users', '<p><strong>Load</strong><br>&gt; 5 users</p>'],
])('a description %j is stored as %j', async (text, html) => {
  expect(await proseToHtml(text)).toBe(html);
});
