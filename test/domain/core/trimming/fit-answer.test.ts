import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { forAgent } from '../../../../src/domain/base/notices.js';
import { pageOf } from '../../../../src/domain/core/call/answer.js';
import { fitOutput } from '../../../../src/domain/core/trimming/fit-output.js';
import { fieldName, holds, json } from '../../../support/seeded.js';

const fitAnswer = (output, notes, most) =>
  fitOutput(
    output,
    {},
    notes.map((note) => forAgent('hint', note)),
    most,
  );
const size = ({ value, notes }) => JSON.stringify(value).length + notes.join('\n').length;
const text = fc.nat(3000).map((length) => 'ї"'.repeat(length));
const row = fc.dictionary(fieldName, fc.oneof(json, text, fc.array(text, { maxLength: 3 })), {
  noNullPrototype: true,
});
const cap = fc.integer({ min: 1000, max: 20_000 });

test('any answer, notes included, stays under the cap', () => {
  const output = fc.oneof(
    row,
    fc.array(row),
    fc.array(row).map((rows) => pageOf(rows, 123_456, true)),
  );
  holds(
    fc.property(
      output,
      fc.array(text),
      cap,
      (value, notes, most) => size(fitAnswer(value, notes, most)) < most,
    ),
  );
});

test('a list loses whole rows from its end, and the next offset moves back with them', () => {
  holds(
    fc.property(fc.array(row, { minLength: 1 }), fc.nat(), cap, (rows, offset, most) => {
      const { value, nextOffset, notes } = fitAnswer(pageOf(rows, offset, false), [], most);
      expect(value.length).toBeGreaterThan(0);
      expect(nextOffset).toBe(value.length < rows.length ? offset + value.length : undefined);
      if (!notes.join().includes('left out')) expect(value).toEqual(rows.slice(0, value.length));
    }),
  );
});

test('an oversized record keeps its keys and its small values', () => {
  const { value, notes } = fitAnswer({ id: 7, title: 'Kept', body: 'x'.repeat(5000) }, [], 1000);
  expect(value).toEqual({ id: 7, title: 'Kept', body: '<5000 chars — left out>' });
  expect(notes.join()).toContain('SUPPA_MAX_RESULT_CHARS');
});
