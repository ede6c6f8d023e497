import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { remove, setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();

test('finds what is planted, and a mending call mends', async () => {
  await remove(tenant, 'Users', 2);
  await remove(tenant, 'Companies', 5);
  await tenant.insert('Companies', { name: 'ТОВ «Карпатська кава»' });
  await setValues(tenant, 'Deals', 2, { title: '' });
  await tenant.applied('update_field', {
    entity_name: 'Deals',
    field_name: 'amount',
    new_name: 'sum',
    confirm: true,
  });
  const { findings, not_checked, path } = await tenant.ok('check_tenant', {
    output_path: join(folder(), 'check.xlsx'),
  });
  const found = (check) => findings.find((one) => one.check === check);
  expect([...new Set(findings.map(({ check }) => check))].sort()).toEqual(
    'broken_automations broken_forms deleted_assignees deleted_links duplicates empty_required failing_runs no_workflow not_searchable public unpublished unused_fields'.split(
      ' ',
    ),
  );
  expect([found('deleted_assignees').count, not_checked]).toEqual([5, []]);
  expect(await tenant.ok('read_file', { file_path: path, find: 'duplicates' })).toContain(
    'Карпатська кава',
  );
  for (const check of ['duplicates', 'deleted_assignees', 'not_searchable', 'broken_forms']) {
    const [, operation, args] = /^(\w+) (.*)/.exec(found(check).mend.replace('<a person>', 'me'));
    await tenant.applied(operation, { ...JSON.parse(args), confirm: true });
    expect((await tenant.ok('check_tenant', { checks: check })).findings).not.toContainEqual(
      found(check),
    );
  }
});

test('gives a call that runs for a custom field that nobody fills', async () => {
  const entity_name = 'Companies';
  await tenant.insert(entity_name, ...['a', 'b', 'c', 'd'].map((name) => ({ name })));
  const { findings } = await tenant.ok('check_tenant', {
    entity_names: entity_name,
    checks: 'unused_fields',
  });
  expect(findings).toMatchObject([{ examples: ['customFields.district'] }]);
  const [{ mend }] = findings;
  const [, operation, args] = /^(\w+) (.*)/.exec(mend);
  expect(await tenant.ok(operation, JSON.parse(args))).toContainEqual(
    expect.objectContaining({ name: 'district' }),
  );
});

test('names what the tenant refuses, and only reads', async () => {
  proxy.on(/data\/Deals\//, answers(403, { message: 'No' }));
  expect((await (await proxy.connect()).ok('check_tenant')).not_checked).toMatchObject([
    { what: 'Deals' },
  ]);
  expect(tenant.writes()).toEqual([]);
});
