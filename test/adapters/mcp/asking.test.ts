import { describe, expect, jest, test } from '@jest/globals';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineOperation } from '../../../src/domain/core/call/define-operation.js';
import { useTenant } from '../../support/harness.js';
import { jsonLines, until } from '../../support/programs.js';
import { CURRENT, ERAS, useReplicas } from '../../support/replicas.js';

const tenant = useTenant();
const team = useReplicas(tenant);

const PERSON = { SUPPA_CONFIRM: 'person' };
const YES = { action: 'accept', content: { approve: true } };
const RENAME = {
  entity_name: 'Deals',
  record_id: 1,
  fields_json: { title: 'Нова' },
  confirm: true,
};

const inHome = (name) => join(process.env.SUPPA_MCP_HOME, name);
const audited = () =>
  existsSync(inHome('audit.jsonl'))
    ? jsonLines(inHome('audit.jsonl')).map((line) => line.outcome)
    : [];
const titleOfDeal = async () => (await tenant.row('Deals', 1, { title: true })).title;

function choosingLast(asked) {
  return ({ requestedSchema: { properties } }) => {
    asked.push(Object.keys(properties)[0]);
    const choice = properties.choice?.enum.at(-1);
    return choice ? { action: 'accept', content: { choice } } : YES;
  };
}

describe.each(ERAS)('a client of %s, across two replicas', (era) => {
  const connect = (person, variables = PERSON) => team.start(variables).connect(era, { person });

  test('writes with approval, and undoes', async () => {
    const before = await titleOfDeal();
    const shown = [];
    const agent = await connect(({ message }) => (shown.push(message), YES));
    await agent.ok('update_record', RENAME);
    expect(shown).toEqual([expect.stringContaining('→ Нова')]);
    expect([await titleOfDeal(), audited()]).toEqual(['Нова', ['done']]);
    expect(await agent.ok('list_changes')).toHaveLength(1);
    await agent.ok('undo', { confirm: true });
    expect([await titleOfDeal(), shown.length]).toEqual([before, 2]);
  });

  test.each([
    [{ action: 'decline' }, /did not approve/],
    [{ action: 'accept', content: { approve: false } }, /did not approve/],
    [{ action: 'cancel' }, /^No answer.*dismissed, or never shown/],
    [{ action: 'accept', content: {} }, /^No answer.*no yes or no/],
  ])('is told what %j means', async (reply, message) => {
    expect(await (await connect(() => reply)).fails('update_record', RENAME)).toMatchObject({
      code: 'not_approved',
      message: expect.stringMatching(message),
    });
    expect([tenant.writes(), audited()]).toEqual([[], ['not_approved']]);
  });

  test('cannot write if it cannot ask', async () => {
    expect((await (await connect()).fails('update_record', RENAME)).code).toBe('refused_by_policy');
  });

  test('is asked once about each ambiguous name, and then for approval', async () => {
    const [, company] = await tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
    const asked = [];
    const deal = await (
      await connect(choosingLast(asked))
    ).ok('create_record', {
      entity_name: 'Deals',
      fields_json: { title: 'x', company: 'Twin' },
    });
    expect([deal.company.id, asked, audited()]).toEqual([company, ['choice', 'approve'], ['done']]);
  });

  test('that chooses none is told that the name is ambiguous', async () => {
    await tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
    const agent = await connect(() => ({ action: 'decline' }), {});
    const args = { entity_name: 'Deals', fields_json: { title: 'x', company: 'Twin' } };
    expect((await agent.fails('create_record', args)).code).toBe('ambiguous');
  });
});

describe('an earlier client over HTTP', () => {
  const [era] = ERAS;

  test.each([
    [() => Promise.reject(new Error('No dialog')), /host failed to ask them.*No dialog/],
    [() => new Promise(() => undefined), /sent none within 0.3 seconds/],
  ])('that fails to ask is not said to have refused (%#)', async (person, message) => {
    team.start({ ...PERSON, SUPPA_CONFIRM_TIMEOUT: '0.3' });
    expect(
      await (await team.connect(era, { person })).fails('update_record', RENAME),
    ).toMatchObject({
      code: 'not_approved',
      message: expect.stringMatching(message),
    });
    expect(tenant.writes()).toEqual([]);
  });

  test("is not answered for by another caller's yes", async () => {
    async function send(url, init) {
      const { id, result } = JSON.parse(init.body ?? '{}');
      const session = new Headers(init.headers).get('mcp-session-id');
      if (result)
        await team.post(
          { id, result: YES },
          { authorization: 'Bearer taras', 'mcp-session-id': session },
        );
      return fetch(url, init);
    }
    const agent = await team
      .start(PERSON)
      .connect(era, { person: () => ({ action: 'decline' }), fetch: send });
    expect((await agent.fails('update_record', RENAME)).message).toContain('did not approve');
  });

  test('that cancels its call withdraws the question', async () => {
    const cancel = new AbortController();
    const person = () => (cancel.abort(), new Promise(() => undefined));
    const agent = await team.start(PERSON).connect(era, { person });
    await expect(agent.call('update_record', RENAME, { signal: cancel.signal })).rejects.toThrow();
    await until(() => audited().length > 0);
    expect([tenant.writes(), audited()]).toEqual([[], ['not_approved']]);
  });

  test('is not asked, without sign-in', async () => {
    const agent = await team.start(PERSON, { signsIn: false }).connect(era, { person: () => YES });
    expect((await agent.fails('update_record', RENAME)).code).toBe('refused_by_policy');
  });
});

describe('a request state', () => {
  const CREATE = { name: 'suppa_create_task', arguments: { title: 'Один раз' } };
  const UPDATE = { name: 'suppa_update_record', arguments: RENAME };
  const errorOf = ({ content }) => JSON.parse(content[0].text).error;

  /** The call again, with a reply to its question. */
  async function replied(call, reply = YES) {
    const { inputRequests, requestState } = await team.request('tools/call', call);
    return { ...call, requestState, inputResponses: { [Object.keys(inputRequests)[0]]: reply } };
  }

  test('leaves nothing behind until it is answered', async () => {
    expect((await team.start(PERSON).request('tools/call', CREATE)).resultType).toBe(
      'input_required',
    );
    const journal = existsSync(inHome('journal')) ? readdirSync(inHome('journal')) : [];
    expect([tenant.writes(), audited(), journal]).toEqual([[], [], []]);
  });

  test.each([true, false])('counts once, however often it comes (sign-in: %s)', async (signsIn) => {
    team.start(PERSON, { signsIn });
    const retry = await replied(CREATE);
    const results = await Promise.all([1, 2, 3].map(() => team.request('tools/call', retry)));
    expect(results.filter(({ isError }) => isError).map((one) => errorOf(one).message)).toEqual([
      expect.stringContaining('already used'),
      expect.stringContaining('already used'),
    ]);
    expect(tenant.writes()).toHaveLength(1);
  });

  test('that was declined cannot be approved afterwards', async () => {
    team.start(PERSON);
    const retry = await replied(CREATE, { action: 'decline' });
    await team.request('tools/call', retry);
    const inputResponses = { [Object.keys(retry.inputResponses)[0]]: YES };
    expect(errorOf(await team.request('tools/call', { ...retry, inputResponses })).code).toBe(
      'not_approved',
    );
    expect(tenant.writes()).toEqual([]);
  });

  test.each(
    [
      ['altered', ({ requestState }) => ({ requestState: requestState.replace('.e', '.f') })],
      ['made up', () => ({ requestState: 'yes' })],
      ['for other arguments', () => ({ arguments: { title: 'Інша' } })],
      ['for another tool', () => ({ name: 'suppa_create_doc' })],
      ["another caller's", () => ({}), { authorization: 'Bearer taras' }],
    ].map(([name, change, headers = {}]) => [name, change, headers]),
  )('that is %s writes nothing', async (_name, change, headers) => {
    team.start(PERSON);
    const retry = await replied(CREATE);
    expect(
      errorOf(await team.request('tools/call', { ...retry, ...change(retry) }, headers)),
    ).toMatchObject({
      code: 'not_approved',
      message: expect.stringContaining('did not ask'),
    });
    expect(tenant.writes()).toEqual([]);
  });

  test('expires', async () => {
    team.start({ ...PERSON, SUPPA_CONFIRM_TIMEOUT: '30' });
    const retry = await replied(CREATE);
    const now = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 32_000);
    const result = await team.request('tools/call', retry).finally(() => now.mockRestore());
    expect(errorOf(result).message).toContain('none within 30 seconds');
    expect(tenant.writes()).toEqual([]);
  });

  test.each(['requestState', 'inputResponses'])('is asked anew without %s', async (left) => {
    team.start(PERSON);
    const retry = { ...(await replied(CREATE)), [left]: undefined };
    expect((await team.request('tools/call', retry)).resultType).toBe('input_required');
    expect(tenant.writes()).toEqual([]);
  });

  test('does not cover a record that has changed since', async () => {
    team.start(PERSON);
    const retry = await replied(UPDATE);
    await tenant.raw('data/Deals/update/1', { fields: { title: 'Theirs' } });
    const { inputRequests } = await team.request('tools/call', retry);
    expect(Object.values(inputRequests)[0].params.message).toContain('Theirs');
    expect(await titleOfDeal()).toBe('Theirs');
  });

  test('does not cover a name that has come to mean another record', async () => {
    const [old] = await tenant.insert('Companies', { name: 'Zorya One' });
    team.start(PERSON);
    const fields_json = { title: 'x', company: 'Zorya' };
    const retry = await replied({
      name: 'suppa_create_record',
      arguments: { entity_name: 'Deals', fields_json },
    });
    await tenant.raw(`data/Companies/update/${old}`, { fields: { name: 'Other' } });
    await tenant.insert('Companies', { name: 'Zorya Two' });
    const { inputRequests } = await team.request('tools/call', retry);
    expect(Object.values(inputRequests)[0].params.message).toContain('Zorya Two');
  });
});

describe('a plan that goes on without a choice', () => {
  const insert = (name) => ({ kind: 'insert', entity: 'Companies', rows: [{ name }] });
  const planOf = (steps) => ({
    target: { entity: 'Companies', id: null, title: '' },
    steps,
  });
  const declared = { summary: 'Test.', toolset: 'records', effect: 'create', input: {} };
  const operations = [
    defineOperation({
      ...declared,
      name: 'ask_first',
      async plan(_args, { choose }) {
        const chosen = await choose('Which?', ['a', 'b']);
        return planOf(async function* () {
          yield insert('One');
          return { chosen };
        });
      },
    }),
    defineOperation({
      ...declared,
      name: 'ask_midway',
      plan: async (_args, { choose }) =>
        planOf(async function* () {
          yield insert('One');
          return { chosen: await choose('Which?', ['a', 'b']) };
        }),
    }),
  ];

  test.each([
    ['ask_first', { chosen: 1 }],
    ['ask_midway', { chosen: 1 }],
  ])('%s writes once', async (name, result) => {
    const agent = await team
      .start({}, { operations })
      .connect(CURRENT, { person: choosingLast([]) });
    expect(await agent.ok(name)).toEqual(result);
    expect([tenant.writes().length, audited()]).toEqual([1, ['done']]);
  });
});
