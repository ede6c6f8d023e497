import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const withCommas = (count) => ({
  entity_name: 'Deals',
  content: `title,amount\nFirst,1\nSecond,2${','.repeat(count)}\n`,
});

test('a row may be padded to the width of a sheet, and no further', async () => {
  await tenant.ok('import_records', withCommas(16_382));
  expect((await tenant.fails('import_records', withCommas(16_383))).message).toContain(
    'Row 3 has over 16384 values',
  );
});
