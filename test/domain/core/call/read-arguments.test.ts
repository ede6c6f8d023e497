import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import * as z from 'zod';
import { argumentSpecs } from '../../../../src/domain/core/call/argument-specs.js';
import { jsonValue, recordIds } from '../../../../src/domain/core/call/argument-types.js';
import { defineOperation } from '../../../../src/domain/core/call/define-operation.js';
import { readArguments } from '../../../../src/domain/core/call/read-arguments.js';
import { holds, record } from '../../../support/seeded.js';

const declare = (input) =>
  defineOperation({
    name: 'x',
    summary: 'x',
    toolset: 'x',
    effect: 'read',
    input,
    run: async () => null,
  });

const specs = argumentSpecs(
  declare({
    title: z.string().optional(),
    task_id: z.int().optional(),
    share: z.number().optional(),
    ids: recordIds.optional(),
    scope: z.enum(['active', 'all']).optional(),
    fields_json: jsonValue.optional(),
  }),
);
const read = (given) => readArguments(given, specs);

test.each([
  [{ task_id: ' 12 ' }, { task_id: 12 }],
  [{ share: '-0.5' }, { share: -0.5 }],
  [{ title: 2027 }, { title: '2027' }],
  [{ title: '007' }, { title: '007' }],
  [{ title: '[1]' }, { title: '[1]' }],
  [{ title: 'null' }, { title: 'null' }],
  [{ ids: '1, 2,' }, { ids: [1, 2] }],
  [{ ids: [1, '2'] }, { ids: [1, 2] }],
  [{ ids: 7 }, { ids: [7] }],
  [{ scope: 'ALL' }, { scope: 'all' }],
  [{ fields_json: 'null' }, {}],
])('%j is read as %j', (given, expected) => {
  expect(read(given)).toEqual(expected);
});

test.each([
  [{ taskId: 1 }, /no argument "taskId".*nearest is "task_id"/],
  [{ fields_json: '{"a": 1,}' }, /fields_json is not valid JSON at position 8/],
  [{ fields_json: '{"a": x}' }, /position 6/],
  [{ fields_json: '{"a": 12345678901234567890}' }, /too large/],
  [{ fields_json: '['.repeat(100_000) }, /nests deeper/],
  [{ fields_json: '['.repeat(50) + ']'.repeat(50) }, /nests deeper/],
  [{ fields_json: { at: new Date(0) } }, /not JSON/],
  [{ title: 'x'.repeat(5_000_001) }, /longer than the limit/],
  [{ ids: '1;2' }, /ids must be a whole number/],
])('bad input %# is refused with its cause', (given, cause) => {
  expect(() => read(given)).toThrow(cause);
});

test('text is never decoded', () => {
  holds(
    fc.property(
      fc.string({ minLength: 1, unit: 'grapheme' }),
      (title) => read({ title }).title === title,
    ),
  );
});

test('a number reads the same as a number and as text', () => {
  holds(
    fc.property(
      fc.maxSafeInteger(),
      (id) => read({ task_id: `${id}` }).task_id === read({ task_id: id }).task_id,
    ),
  );
});

test('JSON reads the same as text and as the value', () => {
  const safe = record.filter((value) => !/e\+|\d{16}/.test(JSON.stringify(value)));
  holds(
    fc.property(safe, (value) => {
      expect(read({ fields_json: JSON.stringify(value) })).toEqual({ fields_json: value });
      expect(read({ fields_json: value })).toEqual({ fields_json: value });
    }),
  );
});

test('an argument that no host could send is refused when it is declared', () => {
  expect(() => argumentSpecs(declare({ options: z.object({}) }))).toThrow(/named \*_json/);
});
