import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { answers, dropsReply, useFaultProxy } from '../../../support/fault-proxy.js';
import { changeIdIn, ids, useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

// Each call adds a tag of its own, so the tenant's end state shows exactly which writes took effect.

const ROWS = 88;
const tenant = useTenant({ rows: ROWS });
const proxy = useFaultProxy(tenant);

/** With what each does to the request: whether the tenant applies it. */
const FAULTS = {
  limited: { applies: false, reply: answers(429) },
  aborted: { applies: false, reply: answers(400, { message: '25P02' }) },
  refused: { applies: false, reply: answers(403) },
  timedOut: { applies: false, reply: answers(504) },
  dropped: { applies: true, reply: dropsReply },
  sound: { applies: true, reply: ({ forward }) => forward() },
};

const row = fc.integer({ min: 1, max: 6 });
const scenarios = fc.record({
  calls: fc.array(
    fc.oneof(
      { weight: 2, arbitrary: fc.record({ row }) },
      fc.record({ from: row, to: fc.constantFrom(8, 20, ROWS) }),
    ),
    { minLength: 2, maxLength: 6 },
  ),
  faults: fc.dictionary(fc.nat(60).map(String), fc.constantFrom(...Object.keys(FAULTS)), {
    maxKeys: 4,
  }),
  // A colleague's edits: to another field at any time, and to the same one ahead of every batch.
  codes: fc.dictionary(fc.nat(30).map(String), row, { maxKeys: 3 }),
  tagged: fc.integer({ min: 84, max: ROWS }),
});

function send(agent, call, tag) {
  const args = { entity_name: 'Deals', fields_json: { tags: { add: [tag] } }, confirm: true };
  return 'row' in call
    ? agent.call('update_record', { ...args, record_id: call.row })
    : agent.call('update_records', {
        ...args,
        record_ids: Array.from({ length: call.to - call.from + 1 }, (_, at) => call.from + at),
      });
}

/** Plays the faults and the colleague, and keeps the model: the rows that each tag was written to. */
function playTenant({ faults, codes, tagged }, tags, foreignTag) {
  const model = { rows: new Map(tags.map((tag) => [tag, new Set()])), codes: new Map() };
  let sent = 0;
  proxy.on(/\/update\//, async (request) => {
    const at = sent++;
    if (at === 0)
      await tenant.raw(`data/Deals/update/${tagged}`, { fields: { tags: [{ id: foreignTag }] } });
    if (at in codes) {
      await tenant.raw(`data/Deals/update/${codes[at]}`, { fields: { code: 'Theirs' } });
      model.codes.set(codes[at], 'Theirs');
    }
    const { applies, reply } = FAULTS[faults[at] ?? 'sound'];
    if (applies)
      model.rows
        .get(request.body.fields.tags.at(-1).id)
        .add(Number(request.path.split('/').at(-1)));
    return reply(request);
  });
  return model;
}

/** The fewest and the most rows that an answer owns up to. */
function claimedBy(call, { isError, value }) {
  if (!isError) return 'row' in call ? [1, 1] : [value.updated, value.updated];
  const { code, message } = value.error;
  if ('row' in call) return [0, code === 'outcome_unknown' ? 1 : 0];
  const written = Number(/Stopped with (\d+)/.exec(message)[1]);
  const doubted = (/In doubt: rows ([\d, -]+)/.exec(message)?.[1].split(', ') ?? []).map((span) =>
    span.split('-').map(Number),
  );
  return [written, doubted.reduce((sum, [first, last = first]) => sum + last - first + 1, written)];
}

async function rowsWith(tag) {
  return ids(await tenant.rows('Deals', {}, [{ field: 'tags.id', comparator: '=', value: tag }]));
}

/** A row keeps the tag only if somebody else wrote its tags too, and the answer says so. */
async function expectUndoToldTheTruth(report, tag, model, taggedByColleague) {
  const { undone, reverted, conflicts = [], conflict_count = 0, may_remain = [] } = report;
  const left = await rowsWith(tag);
  const others = [...model.rows].flatMap(([other, rows]) => (other === tag ? [] : [...rows]));
  expect(undone).toBe(conflict_count + may_remain.length === 0);
  expect([taggedByColleague, ...others]).toEqual(expect.arrayContaining(left));
  expect(reverted).toBe(model.rows.get(tag).size - left.length);
  expect(left.length).toBeLessThanOrEqual(conflict_count);
  // The answer lists the first conflicts, and counts them all.
  if (conflicts.length === conflict_count)
    expect(ids(conflicts)).toEqual(expect.arrayContaining(left));
}

test('under parallel calls, foreign edits and faults, no write is lost and no report is untrue', async () => {
  const outcomes = new Set();
  await holds(
    fc.asyncProperty(scenarios, async (scenario) => {
      tenant.sandbox.reset();
      proxy.clear();
      const [foreignTag, ...tags] = await tenant.insert(
        'Tags',
        ...[0, ...scenario.calls].map((_, at) => ({ name: `Tag ${at}` })),
      );
      const model = playTenant(scenario, tags, foreignTag);
      const agents = [await proxy.connect(), await proxy.connect()];
      const reports = await Promise.all(
        scenario.calls.map((call, at) => send(agents[at % 2], call, tags[at])),
      );
      proxy.clear();

      const assertKept = async (kept) => {
        for (const tag of kept) expect(new Set(await rowsWith(tag))).toEqual(model.rows.get(tag));
        expect(await rowsWith(foreignTag)).toEqual([scenario.tagged]);
        for (const [id, code] of model.codes)
          expect((await tenant.row('Deals', id, { code: true })).code).toBe(code);
      };
      await assertKept(tags);
      for (const [at, report] of reports.entries()) {
        const [fewest, most] = claimedBy(scenario.calls[at], report);
        expect(model.rows.get(tags[at]).size).toBeGreaterThanOrEqual(fewest);
        expect(model.rows.get(tags[at]).size).toBeLessThanOrEqual(most);
      }

      const change_id = changeIdIn(reports.at(-1).notes + reports.at(-1).text);
      if (change_id === undefined) return;
      const report = await agents[0].applied('undo', { change_id, confirm: true });
      await expectUndoToldTheTruth(report, tags.at(-1), model, scenario.tagged);
      outcomes.add(report.undone);
      await assertKept(tags.slice(0, -1));
    }),
    20,
  );
  expect(outcomes).toEqual(new Set([true, false]));
});
