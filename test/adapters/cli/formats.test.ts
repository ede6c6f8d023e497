import { expect, test } from '@jest/globals';
import { formatValue } from '../../../src/adapters/driving/cli/formats.js';

const title = 'a\u001B[2Jb\u009B1mc\u202Ed';
const shown = (format, isTerminal) => formatValue([{ title }], { format, isTerminal });

test('CSV has no escape sequence on a terminal, and every character in a pipe', async () => {
  expect(await shown('csv', true)).toBe('title\na [2Jb 1mc d\n');
  expect(await shown('csv', false)).toBe(`title\n${title}\n`);
});

test('JSON on a terminal spells them out', async () => {
  expect(await shown('json', true)).toBe('[{"title":"a\\u001b[2Jb\\u009b1mc\\u202ed"}]\n');
});
