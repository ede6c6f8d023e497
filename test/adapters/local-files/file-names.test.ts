import { expect, test } from '@jest/globals';
import { safeName } from '../../../src/adapters/driven/local-files/file-names.js';

test.each([
  [`${'й'.repeat(90)}.pdf`, `${'й'.repeat(90)}.pdf`],
  [`${'a'.repeat(150)}.pdf`, `${'a'.repeat(150)}.pdf`],
  [`${'語'.repeat(120)}.pdf`, `${'語'.repeat(65)}.pdf`],
  [`a${'😀'.repeat(90)}.pdf`, `a${'😀'.repeat(48)}.pdf`],
  [`v1.${'b'.repeat(300)}`, `v1.${'b'.repeat(197)}`],
])('a name is cut only past 200 bytes, and between letters (%#)', (name, safe) => {
  expect(safeName(name)).toBe(safe);
});
