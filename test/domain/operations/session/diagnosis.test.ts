import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tenantFile } from '../../../../src/adapters/driven/home-files/tenant-file.js';
import { PACKAGE } from '../../../../src/settings/package-info.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();

async function troubles(variables, name = 'health_check') {
  const { checks } = await (await proxy.connect(variables)).ok(name);
  return checks
    .filter(({ status }) => status !== 'ok')
    .map(({ check, detail, next }) => `${check}: ${detail} ${next}`);
}

test('a healthy set-up passes, with the kind and the expiry of its token', async () => {
  const report = await tenant.ok('health_check');
  expect(report).toMatchObject({ passed: true, version: PACKAGE.version });
  expect(report.checks.map(({ check }) => check)).toEqual([
    'settings',
    'version',
    'store',
    'token',
    'reachability',
  ]);
  expect(report.checks[3].detail).toBe(
    "A person's token, from the environment, expires 2100-01-01T00:00:00.000Z.",
  );
  const { text } = await (
    await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.integratorKey })
  ).call('health_check');
  expect(text).toContain('integrator key');
});

test('each fault is named with its cure, and none hides another', async () => {
  const expired = tenant.sandbox.tokenFor(1, new Date('2027-01-01'));
  expect(await troubles({ SUPPA_API_KEY: expired })).toEqual([
    expect.stringMatching(/^token: .*expired 2027-01-01.*Renew SUPPA_API_KEY/),
  ]);
  expect(await troubles({ SUPPA_API_KEY: 'wrong-key' })).toEqual([
    expect.stringMatching(/^reachability: .*401.*login/),
  ]);
  expect(await troubles({ SUPPA_BASEURL: 'x' })).toEqual([
    expect.stringMatching(/^settings: SUPPA_BASEURL.*SUPPA_BASE_URL/),
  ]);
  proxy.on(/./, answers(200, '<html>Guest Wi-Fi</html>'));
  expect(await troubles({ SUPPA_API_KEY: undefined })).toEqual([
    expect.stringMatching(/^token: There is no token.*login/),
    expect.stringMatching(/^reachability: .*HTML page/),
  ]);
});

test("diagnostics examines every known tenant, and the predecessor's file is left as it is", async () => {
  const SUPPA_MCP_HOME = newFolder();
  const theirs = join(SUPPA_MCP_HOME, 'tenants.json');
  writeFileSync(theirs, '{"active":"old"}');
  expect(await troubles({ SUPPA_MCP_HOME }, 'diagnostics')).toEqual([
    expect.stringContaining('1.x'),
  ]);
  await tenantFile(SUPPA_MCP_HOME).activate({ alias: 'other', origin: tenant.sandbox.url });
  expect(await troubles({ SUPPA_MCP_HOME }, 'diagnostics')).toEqual([
    expect.stringContaining('1.x'),
    expect.stringContaining(`no token for ${tenant.sandbox.url}`),
  ]);
  expect(readFileSync(theirs, 'utf8')).toBe('{"active":"old"}');
});

test.each(['health_check', 'diagnostics'])(
  '%s with deep=false sends nothing, and says so',
  async (name) => {
    const agent = await tenant.connect({
      SUPPA_API_KEY: undefined,
      SUPPA_REFRESH_TOKEN: 'made-up',
    });
    const { value, notes } = await agent.call(name, { deep: false });
    expect([value.passed, tenant.requests]).toEqual([true, []]);
    expect(notes).toContain('No tenant was contacted');
    expect((await agent.ok(name, { deep: true })).passed).toBe(false);
  },
);
