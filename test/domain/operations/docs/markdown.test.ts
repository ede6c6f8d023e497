import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { toHtml } from '../../../../src/domain/base/text/html.js';
import { plainTextOf } from '../../../../src/domain/operations/docs/block-text.js';
import { textDraft } from '../../../../src/domain/operations/docs/blocks.js';
import { blocksToMarkdown } from '../../../../src/domain/operations/docs/markdown/blocks-to-markdown.js';
import { markdownToBlocks } from '../../../../src/domain/operations/docs/markdown/markdown-to-blocks.js';
import { asBlocks, randomDrafts } from '../../../support/random-pages.js';
import { holds } from '../../../support/seeded.js';

const write = (drafts, withIds = false) => blocksToMarkdown(asBlocks(drafts), withIds);
const outline = (drafts) =>
  drafts.map((draft) => [
    draft.type,
    plainTextOf(draft).replace(/\s/g, ''),
    outline(draft.children),
  ]);
const titleOf = (markdown) => markdownToBlocks(markdown)[0].properties.title;

test('blocks come back from their Markdown with the same types, text and nesting, ids or not, and the Markdown is stable', () =>
  holds(
    fc.property(randomDrafts, fc.boolean(), (drafts, withIds) => {
      expect(outline(markdownToBlocks(write(drafts, withIds)))).toEqual(outline(drafts));
      const markdown = write(markdownToBlocks(write(drafts)));
      expect(write(markdownToBlocks(markdown))).toBe(markdown);
    }),
  ));

test.each([
  [
    '**b** *i* ~~s~~ `c` <u>u</u>',
    '<p><strong>b</strong> <em>i</em> <s>s</s> <code>c</code> <u>u</u></p>',
  ],
  [
    'Hi [@Sean](mention:7) there',
    '<p>Hi <a class="mention-user" id="mention-7" data-id="7">@Sean</a>&nbsp;there</p>',
  ],
  ['a < b, List<Row>, ~5 or ~6', '<p>a &lt; b, List&lt;Row&gt;, ~5 or ~6</p>'],
  ['one\\\r\ntwo\r\nthree', '<p>one<br>two three</p>'],
  ['[wiki][w]\n\n[w]: https://example.com', '<p><a href="https://example.com">wiki</a></p>'],
  ['[x](javascript:alert(1)) <b onclick="x()">y</b>', '<p><a>x</a> <b>y</b></p>'],
  [
    '[![CI](https://a.test/ci.svg)](https://a.test)',
    '<p><a href="https://a.test">CI</a> (<a href="https://a.test/ci.svg">https://a.test/ci.svg</a>)</p>',
  ],
  ['<details><summary><b>List<Row></b></summary></details>', '<p><b>List&lt;Row&gt;</b></p>'],
  ['<script>alert(1)</script>', '<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>'],
  ['<details><summary><img src=x onerror=y>t</summary></details>', '<p>t</p>'],
])('%j is stored as %s', (markdown, html) => {
  expect(titleOf(markdown)).toBe(html);
});

test('a mark keeps clear of its spaces, and one that signs cannot spell is written as tags', () => {
  expect(write([textDraft('text', '<strong>Note: </strong>go')])).toBe('**Note:** go\n');
  expect(write([textDraft('text', 'a<s>.</s>b')])).toBe('a<s>.</s>b\n');
});

test.each([
  ['> '.repeat(50_000), /too deeply/],
  ['*a '.repeat(8000) + ' a*'.repeat(8000), /too deeply/],
  ['*'.repeat(100_001) + 'a', /thousands of marks/],
  [`a${'['.repeat(250_000)}`, /too many blocks, marks/],
  ['- a\n'.repeat(50_000), /10000 blocks/],
  [`${'>'.repeat(10)}a\n${'a\n'.repeat(70_000)}`, /too many blocks/],
  [`a|b\n-|-\n${'a|'.repeat(999)}\n${'a|b\n'.repeat(50)}`, /50000 cells/],
  [`a ${'<b>'.repeat(513)}</b>`, /512 tags/],
  [`${'- '.repeat(13)}x`, /10 levels/],
  ['<details>'.repeat(20_000), /10 levels/],
  ['x\n\n'.repeat(10_001), /10000 blocks/],
])('too much is refused (%#)', (markdown, message) => {
  expect(() => markdownToBlocks(markdown)).toThrow(message);
});

test('a div with attributes does not nest under the block before it', () => {
  expect(outline(markdownToBlocks('Intro\n\n<div align="center">\n\nLogo\n\n</div>'))).toEqual([
    ['text', 'Intro', []],
    ['text', 'Logo', []],
  ]);
});

test.each([
  '<details>\n<summary>Title</summary>\n- a\n- b\n```js\nc\n```\n</details>',
  '<details>\n\n<summary>Title</summary>\n\n- a\n- b\n\n```js\nc\n```\n\n</details>',
  '<details>\r\n    <summary>Title</summary>\r\n    - a\r\n    - b\r\n    ```\r\n    c\r\n    ```\r\n</details>',
])('the toggle %j keeps its title and its blocks', (markdown) => {
  expect(outline(markdownToBlocks(markdown))).toEqual([
    [
      'toggle',
      'Title',
      [
        ['bulletList', 'a', []],
        ['bulletList', 'b', []],
        ['code', 'c', []],
      ],
    ],
  ]);
});

test.each([
  'one<p>two</p>',
  '<div>one</div>two',
  '<p>one</p><ul><li>two</li></ul>',
  '<p>one</p><p>two</p>',
])('the stored %s reads as two lines', (title) => {
  expect(write([textDraft('text', '', { title })])).toBe('one\\\ntwo\n');
});

test('a heading and a paragraph in HTML are stored without their tags', () => {
  expect(
    outline(markdownToBlocks('<h1 align="center">Name</h1>\n\n<p align="center">\nSlogan\n</p>')),
  ).toEqual([
    ['head1', 'Name', []],
    ['text', 'Slogan', []],
  ]);
});

test('what is in a code block counts towards no limit', () => {
  const code = `${'>'.repeat(80)}\n${'[*'.repeat(5000)}`;
  expect(titleOf(`\`\`\`\n${code}\n\`\`\`\n`)).toBe(code);
});

test.each([
  ['a|b\n-|-\n1|2|past \\| header', [['table', 'ab12past|header', []]]],
  ['> a|b\n> -|-\n> |1|2|3|', [['quote', '', [['table', 'ab123', []]]]]],
  [
    '- [x] a\n- \\[x] b',
    [
      ['checkList', 'a', []],
      ['bulletList', '[x]b', []],
    ],
  ],
  [
    '> [!TIP]\n> a\n\n> \\[!TIP] b',
    [
      ['callout', 'Tip:a', []],
      ['quote', '[!TIP]b', []],
    ],
  ],
])('%j keeps every word', (markdown, blocks) => {
  expect(outline(markdownToBlocks(markdown))).toEqual(blocks);
});

test('a stored block that nests too deeply is read as its words', () => {
  expect(write([textDraft('text', `${'<div>'.repeat(20_000)}a <b>b</b>`)])).toBe('a b\n');
});

test('HTML may have many tags, but not many that are open', async () => {
  const flat = '<p>a<br><b>b</b></p>'.repeat(1000);
  expect(await toHtml(flat)).toBe(flat.replaceAll('<br>', '<br />'));
  await expect(toHtml('<div>'.repeat(513))).rejects.toThrow('512 tags');
  await expect(toHtml('<p><svg id=a></p>'.repeat(10_002))).rejects.toThrow('512 tags');
});
