import { getMcpConfigForManifest, unpackExtension } from '@anthropic-ai/mcpb';

import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { useTenant } from '../support/harness.js';
import { doMainJob, expectLateJobs, run, useFolders, withServer } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();

test('the bundle for Claude Desktop runs as its manifest says', async () => {
  const [mcpbPath, extensionPath] = [join(folder(), 'suppa.mcpb'), folder()];
  expect(
    await run(resolve('scripts/bundle.js'), [mcpbPath, '--this-platform'], {
      cwd: resolve('.'),
      env: { HOME: folder() },
    }),
  ).toMatchObject({ code: 0 });
  await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true });
  const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
  const userConfig = { suppa_base_url: tenant.sandbox.url, suppa_api_key: tenant.sandbox.token };
  const {
    args: [program],
    env,
  } = await getMcpConfigForManifest({
    manifest,
    extensionPath,
    userConfig,
    systemDirs: {},
    pathSeparator: '/',
  });
  await withServer({ program, env, cwd: folder() }, async (agent) => {
    expect(await doMainJob(agent)).toMatchObject({ priority: { value: 'high' } });
    await expectLateJobs(agent);
    expect(await agent.ok('search_docs', { query: 'undo', scope: 'manual' })).not.toEqual([]);
    expect(await agent.ok('validate_entity_code', { app_root: folder() })).toMatchObject({
      passed: true,
    });
  });
});
