import { expect, test } from '@jest/globals';
import { drawTable } from '../../../src/adapters/driving/cli/table.js';

const head = Array.from({ length: 20 }, (_name, at) => `column${at}`);
const rows = [head.map(() => 'A value that is rather long')];

test.each([20, 40, 80])('a list and a record fit a terminal of %i columns', (width) => {
  const list = drawTable(head, rows, width).trimEnd().split('\n');
  expect(list.pop()).toContain('column19');
  const record = drawTable([], [rows[0].slice(0, 2)], width).split('\n');
  expect([...list, ...record].filter((line) => line.length > width)).toEqual([]);
});

test('in a pipe, no column is left out', () => {
  expect(drawTable(head, rows, undefined)).toContain('│ column19');
});
