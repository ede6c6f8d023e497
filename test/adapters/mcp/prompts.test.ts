import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { instructions } from '../../../src/adapters/driving/mcp/instructions.js';
import { PROMPTS } from '../../../src/adapters/driving/mcp/prompts.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { connect } from '../../support/harness.js';

const client = async () =>
  (await connect({ SUPPA_BASE_URL: 'http://127.0.0.1:9', SUPPA_TOOLSETS: 'all' })).client;

test("the prompts take their arguments, the first four the predecessor's", async () => {
  const { prompts } = await (await client()).listPrompts();
  expect(
    prompts.map(({ name, arguments: [argument] = [] }) => [
      name,
      argument?.name,
      argument?.required,
    ]),
  ).toEqual([
    ['plan_my_day', undefined, undefined],
    ['build_entity', 'entity_purpose', true],
    ['migrate_from_v1', 'entity_names', undefined],
    ['write_entity_code', 'entity_purpose', true],
    ['stand_up', 'project', undefined],
    ['weekly_report', 'project', undefined],
    ['notes_to_tasks', 'notes', true],
  ]);
  const { messages } = await (
    await client()
  ).getPrompt({ name: 'build_entity', arguments: { entity_purpose: 'Авто\n2. x' } });
  expect(messages[0].content.text).toContain('"Авто\\n2. x"');
  await expect((await client()).getPrompt({ name: 'build_entity' })).rejects.toThrow(
    'entity_purpose is required',
  );
});

test('every tool that a prompt, a skill or the instructions name exists', async () => {
  const host = await client();
  const prompts = await Promise.all(
    PROMPTS.map(({ name }) =>
      host.getPrompt({ name, arguments: { entity_purpose: 'x', notes: 'x' } }),
    ),
  );
  const skills = readdirSync('skills', { recursive: true }).filter((path) => path.endsWith('.md'));
  const texts = [
    instructions([]),
    ...prompts.map(({ messages }) => messages[0].content.text),
    ...skills.map((path) => readFileSync(join('skills', path), 'utf8')),
  ];
  const named = texts.join(' ').match(/\bsuppa_\w+/g);
  expect(named.length).toBeGreaterThan(20);
  const names = [...CATALOG.map(({ name }) => name), 'find_tools', 'read', 'write'];
  expect(named.filter((tool) => !names.some((name) => tool === `suppa_${name}`))).toEqual([]);
});
