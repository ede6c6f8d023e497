import { describe, expect, test } from '@jest/globals';
import { tenantFile } from '../../src/adapters/driven/home-files/tenant-file.js';
import { memoryTenants } from '../../src/adapters/driven/memory/memory-tenants.js';
import { useFolders } from '../../test/support/programs.js';

const tenantAt = (port, alias = `t${port}`) => ({ alias, origin: `http://127.0.0.1:${port}` });

const newFolder = useFolders();

describe.each([
  ['memory', () => memoryTenants()],
  ['file', () => tenantFile(newFolder())],
])('TenantRegistry: %s', (_name, make) => {
  test('starts empty', async () => {
    expect(await make().read()).toEqual({ tenants: [], active: undefined });
  });

  test('the tenant activated last is active, and an origin is listed once', async () => {
    const registry = make();
    for (const tenant of [tenantAt(1), tenantAt(2), tenantAt(1, 'renamed')])
      await registry.activate(tenant);
    expect(await registry.read()).toEqual({
      tenants: [tenantAt(2), tenantAt(1, 'renamed')],
      active: tenantAt(1).origin,
    });
  });

  test('loses none of several writes made at once', async () => {
    const registry = make();
    await Promise.all([1, 2, 3, 4, 5].map((port) => registry.activate(tenantAt(port))));
    expect((await registry.read()).tenants).toHaveLength(5);
  });
});
