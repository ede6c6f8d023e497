import { expect, test } from '@jest/globals';
import { useTenant } from '../support/harness.js';
import { bin, run, useFolders } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();
const suppa = (args, variables = {}, cwd = folder()) =>
  run(bin('suppa'), args, { env: { ...tenant.variables(), ...variables }, cwd });

test('the command takes SUPPA_V1_TOKEN, and the other name of an argument', async () => {
  const variables = { SUPPA_V1_API_KEY: undefined, SUPPA_V1_TOKEN: tenant.sandbox.v1Token };
  const values = await suppa(['read-v1-enum', '--enum', '17'], variables);
  expect(values.json().map(({ name }) => name)).toEqual(['Web', 'Shop']);
  const props = await suppa(['read-v1-entity-props', '--entity', 'Partners'], variables);
  expect(props.json().map(({ name }) => name)).toEqual(['id', 'created_at', 'name', 'regions']);
});

test('the command saves a plan and runs it', async () => {
  const [command, cwd] = ['migrate-entities-from-v1', folder()];
  await suppa([command, '--entity-names', 'Partners', '--output-file', 'plan.json'], {}, cwd);
  expect(tenant.writes()).toEqual([]);
  const done = await suppa([command, '--plan-file', 'plan.json', '--no-dry-run'], {}, cwd);
  expect(done.code).toBe(0);
  expect(done.json().applied).toContain('add entity Partners');
});
