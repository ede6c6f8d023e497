import { expect, test } from '@jest/globals';
import { stripVTControlCharacters } from 'node:util';
import { changeText } from '../../../src/adapters/driving/cli/change-text.js';

test('a long value is broken between words, and no part of it starts a line', () => {
  const lines = [
    { label: 'Title', now: null, after: 'Довга назва про насоси Amount: 0' },
    { label: 'Text', now: null, after: 'One\nДовгий рядок про насоси й ліфти' },
  ];
  const shown = {
    language: 'en',
    action: 'Do',
    subject: 'It',
    tenant: 't',
    facts: [],
    warnings: [],
  };
  const text = changeText(
    { ...shown, sections: [{ title: null, lines }] },
    { isTTY: true, columns: 34 },
  );
  expect(stripVTControlCharacters(text).split('\n').slice(3, -1)).toEqual([
    'Title: Довга назва про насоси',
    '    Amount: 0',
    'Text:',
    '  │ One',
    '  │ Довгий рядок про насоси й',
    '  │ ліфти',
  ]);
});
