import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { withoutTags } from '../../../src/domain/base/text/html-text.js';
import { isHtml, toHtml } from '../../../src/domain/base/text/html.js';
import { holds } from '../../support/seeded.js';

test.each([
  ['a < b', '<p>a &lt; b</p>'],
  ['<5 items', '<p>&lt;5 items</p>'],
  ['Map<string, Row>', '<p>Map&lt;string, Row&gt;</p>'],
  ['<a few words> here', '<p>&lt;a few words&gt; here</p>'],
  ['see <b>this</b>', '<p>see &lt;b&gt;this&lt;/b&gt;</p>'],
  ['один\r\nдва\n\nтри', '<p>один<br>два<br><br>три</p>'],
  ['<p>Hi <strong>all</strong></p>', '<p>Hi <strong>all</strong></p>'],
  ['<p onclick="x()">Hi<script>alert(1)</script></p>', '<p>Hi</p>'],
  ['<a href=" JaVa&#115;cript:alert(1)">x</a>', '<a>x</a>'],
  ['<!DOCTYPE html><html><head><title>T</title></head><body><p>Hi</p></body></html>', '<p>Hi</p>'],
  ['<meta charset="utf-8"><b>Hi</b>', '<b>Hi</b>'],
  ['<details open>Hi</details>', '<details>Hi</details>'],
  ['<a hidden cost> here', '<p>&lt;a hidden cost&gt; here</p>'],
  ['<IMG src="a.png" onerror=x()>', '<img src="a.png" />'],
  ['<p><span style="color: red">x</span></p>', '<p><span style="color: red">x</span></p>'],
  [
    '<a class="mention-user" id="mention-7" data-id="7">@A</a>',
    '<a class="mention-user" id="mention-7" data-id="7">@A</a>',
  ],
])('%j is stored as %j', async (text, html) => {
  expect(await toHtml(text)).toBe(html);
});

test('plain text comes back from its HTML unchanged', async () => {
  const piece = fc.oneof(
    fc.constantFrom('<', '>', '&', '&amp;', '<b>', '\n', 'ї', '"'),
    fc.string(),
  );
  const text = fc
    .array(piece)
    .map((pieces) => pieces.join(''))
    .filter((whole) => !isHtml(whole));
  await holds(
    fc.asyncProperty(
      text,
      async (plain) => withoutTags((await toHtml(plain)).replaceAll('<br>', '\n')) === plain,
    ),
  );
});
