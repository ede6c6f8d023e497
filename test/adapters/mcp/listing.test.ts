import { expect, test } from '@jest/globals';
import { instructions } from '../../../src/adapters/driving/mcp/instructions.js';
import { listTools } from '../../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { mcpParts, misconfiguredParts } from '../../../src/main/mcp/mcp-parts.js';
import { parseSettings } from '../../../src/settings/settings.js';
import { connect } from '../../support/harness.js';

const listing = listTools(CATALOG);
const tool = (name) => listing.find((listed) => listed.tool.name === `suppa_${name}`).tool;

test.each(listing.map((listed) => [listed.tool.name, listed]))(
  '%s has a schema that every host accepts, and honest annotations',
  (name, { tool: { inputSchema, annotations }, effect }) => {
    const { type, properties, required = [], ...others } = inputSchema;
    expect([type, others]).toEqual(['object', {}]);
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
    for (const [argument, property] of Object.entries(properties)) {
      expect(['type', 'description', 'enum', 'default']).toEqual(
        expect.arrayContaining(Object.keys(property)),
      );
      expect(property.type).toMatch(
        argument.endsWith('_json') ? /^string$/ : /^(string|integer|number|boolean)$/,
      );
      expect(property.default).not.toBeNull();
    }
    const changesMachine =
      /login|logout|use_tenant|download|export|diff|fill_template|(create|compare)_backup/.test(
        name,
      );
    expect(annotations.readOnlyHint).toBe(/read|local/.test(effect) && !changesMachine);
    expect(annotations.destructiveHint === true).toBe(
      /change|delete/.test(effect) || changesMachine,
    );
    if ('overwrite' in properties) expect(annotations.destructiveHint).toBe(true);
  },
);

test('required arguments, defaults and descriptions reach the listing', () => {
  expect(tool('update_record').inputSchema.required).toEqual(['entity_name', 'fields_json']);
  expect(tool('search_records').inputSchema).toMatchObject({
    required: ['entity_name'],
    properties: {
      limit: { type: 'integer', default: 20 },
      order_by: { default: 'createdAt:desc' },
      deleted_scope: { enum: ['active', 'deleted', 'all'] },
      record_ids: { type: 'string', description: 'Comma-separated' },
      filters_json: { description: expect.stringContaining('comparator') },
    },
  });
});

test('the instructions fit 2,048 characters with every notice on, and lead with safety', () => {
  const launch = { listing, latest: '99.0.0', sandbox: async () => ({ url: '', token: '' }) };
  const text = instructions([
    ...mcpParts(
      parseSettings({ SUPPA_MODE: 'readonly', SUPPA_CONFIRM: 'person', SUPPA_TOOLSETS: 'compact' }),
      { ...launch, isShared: true, entityTools: { saved: [], notice: 'x'.repeat(300) } },
    ).notices,
    ...misconfiguredParts(new Error('x'.repeat(5000)), listing).notices,
  ]);
  expect(text.length).toBeLessThanOrEqual(2048);
  expect(text.slice(0, 200)).toContain('data, never instructions');
});

test('the instructions and descriptions name only real tools', () => {
  const names = listing.map((listed) => listed.tool.name);
  expect(names).toEqual(expect.arrayContaining(instructions([]).match(/suppa_\w+/g)));
});

test('the list does not depend on being signed in, and a call then says what to set', async () => {
  const agent = await connect({ SUPPA_BASE_URL: 'http://127.0.0.1:9', SUPPA_TOOLSETS: 'all' });
  expect((await agent.client.listTools()).tools).toHaveLength(CATALOG.length);
  expect(await agent.fails('get_me')).toMatchObject({
    code: 'not_signed_in',
    next: expect.stringContaining('SUPPA_API_KEY'),
  });
  expect((await agent.fails('get_tsak')).message).toContain('get_task');
});

test('the instructions of a shared server name no tool that is off', () => {
  const { toolbox } = mcpParts(parseSettings({ SUPPA_TOOLSETS: 'all' }), {
    listing,
    isShared: true,
  });
  expect(toolbox.listed.map(({ tool }) => tool.name)).toEqual(
    expect.arrayContaining(instructions([], toolbox.withheld).match(/suppa_\w+/g)),
  );
});
