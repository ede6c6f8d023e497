import { expect, test } from '@jest/globals';
import { CATALOG } from '../../../src/domain/catalog.js';
import { isWrite } from '../../../src/domain/core/settings/policy.js';
import { useTenant } from '../../support/harness.js';
import { CURRENT, useReplicas } from '../../support/replicas.js';
import { prepareSample, SAMPLE_CALLS, useSamples } from '../../support/sample-calls.js';

useSamples();
const tenant = useTenant({ directReads: true });
const team = useReplicas(tenant);

const CONSENT = { confirm: { confirm: true }, dry_run: { dry_run: false } };

const TABLE = '| a | b |\n|---|---|\n| 1 | 2 |';
const ELEMENTS = [{ type: 'text', name: 'title', label: { en: 'Title' } }];

const CALLS = [
  ...CATALOG.filter(isWrite).map(({ name, gate }) => [
    name,
    { ...SAMPLE_CALLS[name], ...CONSENT[gate] },
  ]),
  ['create_page', { doc_id: 1, title: 'x', markdown: TABLE }],
  ['write_page', { page_id: 1, markdown: TABLE, confirm: true }],
  ['create_blocks', { page_id: 1, blocks_json: [{ type: 'table', table: [['a', 'b']] }] }],
  ['update_form', { form_id: 1, schema_json: ELEMENTS, confirm: true }],
  ['update_tasks', { where_json: { overdue: true }, priority: 'high', confirm: true }],
  ['create_task', { title: 'x', deadline: 'tomorrow' }],
  ['create_task', { title: 'x', deadline: '+3d' }],
];

// A preview that held the time or a random value would be asked about for ever.
test.each(CALLS)(
  '%s asks once on 2026-07-28, and writes only after a yes that took minutes',
  async (name, args) => {
    const prepared = await prepareSample(tenant, name);
    const writesWhenAsked = [];
    function person() {
      writesWhenAsked.push(tenant.writes().length);
      tenant.clock.advance(125_000);
      return { action: 'accept', content: { approve: true } };
    }
    const agent = await team.start({ SUPPA_CONFIRM: 'person' }).connect(CURRENT, { person });
    await agent.ok(name, { ...args, ...prepared });
    expect(writesWhenAsked).toEqual([0]);
    expect(tenant.writes().length).toBeGreaterThan(0);
  },
);
