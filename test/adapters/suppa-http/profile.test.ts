import { expect, test } from '@jest/globals';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { moveRoute } from '../../../contracts/drift.js';
import { useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { useFolders } from '../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();
const RESTORE = ['restore_record', { entity_name: 'Tasks', record_id: 15, confirm: true }];

async function withProfiles() {
  const home = newFolder();
  mkdirSync(join(home, 'profiles'));
  const path = join(home, 'profiles', `${new URL(proxy.url).host.replace(':', '_')}.json`);
  const agent = await proxy.connect({ SUPPA_MCP_HOME: home });
  const save = (profile) =>
    writeFileSync(
      path,
      typeof profile === 'string' ? profile : JSON.stringify({ version: 1, ...profile }),
    );
  return { agent, path, save, home };
}

test('the error names the file and the entry, and saving it mends a running server', async () => {
  moveRoute(proxy, 'restore', 'undelete');
  const { agent, path, save } = await withProfiles();
  expect((await agent.fails(...RESTORE)).next).toContain(`routes.restore in the profile ${path}`);
  // As release 2.0.0 stores it, and as Notepad saves it.
  save(`\uFEFF${readFileSync('test/stored/profile-v1.json', 'utf8')}`);
  expect(await agent.ok(...RESTORE)).toMatchObject({ id: 15, restored: true });
});

test('a profile renames an assumed entity, for its own tenant only', async () => {
  const { agent, save, home } = await withProfiles();
  save({ entities: { comments: '{entity}Notes' } });
  const comments = ['get_comments', { entity_name: 'Deals', record_id: 1 }];
  expect((await agent.fails(...comments)).message).toContain('DealsNotes');
  expect(await (await tenant.connect({ SUPPA_MCP_HOME: home })).ok(...comments)).toHaveLength(1);
});

const restoreAt = (restore) => ({ routes: { restore } });

test.each([
  [restoreAt('/api/core/data/{entity}/delete'), /delete records permanently/],
  [restoreAt('/api/v2/{entity}/hardDelete'), /delete records permanently/],
  [restoreAt('/api/core/data-bulk/{entity}'), /delete records permanently/],
  [restoreAt('/api/core/data/{entity}/%64elete'), /must be a path/],
  [restoreAt('/api/core/data/{entity}/x/../y'), /must be a path/],
  [restoreAt('DELETE /api/core/data/{entity}'), /must be a path/],
  [restoreAt('http://127.0.0.1:9/{entity}'), /must be a path/],
  [restoreAt('//127.0.0.1:9/{entity}'), /must be a path/],
  [restoreAt('/api/core/data/{entity}/remove'), /route remove, which writes something else/],
  [restoreAt('/api/core/data/Tasks/undo'), /placeholders: \{entity\}/],
  [{ routes: { restore: { path: '/x/{entity}', writes: false } } }, /routes\.restore/],
  [{ routes: { select: '/api/core/data/{entity}/read' } }, /is documented/],
  [{ routes: { restor: '/x' } }, /nearest is "restore"/],
  [{ keys: { deletedScope: 'conditions' } }, /plain key/],
  [{ entities: { comments: '{entity}/delete' } }, /entity's name/],
  [{ route: {} }, /route/],
  [{ version: 2 }, /version must be 1/],
  ['{"version": 1,}', /not valid JSON at position/],
])('the profile %j is refused, and nothing is sent', async (profile, cause) => {
  const { agent, path, save } = await withProfiles();
  save(profile);
  const { code, message } = await agent.fails(...RESTORE);
  expect([code, message]).toEqual(['invalid_setting', expect.stringMatching(cause)]);
  expect(message).toContain(path);
  expect(proxy.seen).toEqual([]);
});

test('a profile that corrects guesses which are gone still opens', async () => {
  const { agent, save } = await withProfiles();
  save({
    routes: {
      signIn: '/api/auth/login',
      updateEntity: '/api/core/builder/{entity}/edit',
      updateField: '/api/core/builder/{entity}/update',
    },
    keys: { refreshToken: 'token' },
    entities: { automations: 'Flows' },
  });
  expect(await agent.ok('list_automations')).toHaveLength(3);
});
