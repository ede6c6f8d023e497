import { expect, test } from '@jest/globals';
import { htmlText, toLine } from '../../../src/domain/base/text/html-text.js';

test.each([
  ['<p>a &lt; b</p><p>c<br/>d</p>', 'a < b\nc\nd', 'a < b c d'],
  ['<ol><li><p>a</p><ul><li>b</li></ul></li><li>c</li></ol>', '1. a\n  • b\n2. c', 'a b c'],
  ['<ul><li data-checked="true">a</li><li data-checked="false">b</li></ul>', '☑ a\n☐ b', 'a b'],
  ['<table><tr><td>10</td><td>250</td></tr></table>', '| 10 | 250', '10 250'],
  ['<A title="a > b" HREF="/x?a=1&amp;b=2">see</A>', 'see (/x?a=1&b=2)', 'see'],
  ['<a href="/x">/x</a>', '/x', '/x'],
  ['<style>p > b { color: red }</style><!-- <p> --><p>Їжак</p>', 'Їжак', 'Їжак'],
])('%s', (html, lines, line) => {
  expect([htmlText(html), toLine(html)]).toEqual([lines, line]);
});

test('any depth of nesting gives its text', () => {
  expect(htmlText(`${'<div>'.repeat(100_000)}deep`)).toBe('deep');
});
