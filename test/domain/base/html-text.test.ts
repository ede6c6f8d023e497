import { expect, test } from '@jest/globals';
import { htmlText, toLine } from '../../../src/domain/base/text/html-text.js';

test.each([
  ['<p>a &lt; b</p><p>c<br/>d</p>', 'a < b\nc\nd', 'a < b c d'],
  ['<ol><li><p>a</p><ul><li>b</li></ul></li><li>c</li></ol>', '1. a\n  • b\n2. c', 'a b c'],
  ['<ul><li data-checked="true">a</li><li data-checked="false">b</li></ul>', '☑ a\n☐ b', 'a b'],
  ['<table><tr><td>10</td><td>250</td></tr></table>', '| 10 | 250', '10 250'],
  ['<A title="a > b" HREF="/x?a=1&amp;b=2">see</A>', 'see (/x?a=1&b=2)', 'see'],
  ['<ol start="5">\n <li>\n  <p>five</p>\n </li><li>six</li></ol>', '5. five\n6. six', 'five six'],
  ['<ol start="0"><li>a</li><li>b</li></ol>', '0. a\n1. b', 'a b'],
  ['<blockquote><p>a</p><p>b</p></blockquote><p>c</p>', '> a\n> b\nc', 'a b c'],
  ['<p>a</p><pre>if:\n\n  b &lt; c</pre>', 'a\nif:\n\n  b < c', 'a if: b < c'],
  ['<tr>\n<td><p>a b</p></td>\n<td><p>1</p></td></tr><tr><td>c', '| a b | 1\n| c', 'a b 1 c'],
  ['<a href="/x">/x</a>', '/x', '/x'],
  ['<style>p > b { color: red }</style><!-- <p> --><p>Їжак</p>', 'Їжак', 'Їжак'],
])('%s', (html, lines, line) => {
  expect([htmlText(html), toLine(html)]).toEqual([lines, line]);
});

test('any depth of nesting gives its text', () => {
  expect(htmlText(`${'<div>'.repeat(100_000)}deep`)).toBe('deep');
});
