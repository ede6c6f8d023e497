import { describe, expect, it } from '@jest/globals';
import { NOW, refusal, useTenant, where } from './tenant-client.js';

const tenant = useTenant();
const now = NOW.toISOString();

describe('insert', () => {
  it('echoes whole rows in stored form, with access keys', async () => {
    const [row] = await tenant.insert('Deals', {
      title: 'New',
      amount: 10.126,
      owner: { id: '2' },
      expectedClose: '2026-07-01T00:30:00+03:00',
      closedAt: '2026-07-01T00:30:00+03:00',
    });
    expect(row).toMatchObject({
      id: 201,
      createdAt: now,
      amount: 10.13,
      isKey: false,
      owner: { id: 2 },
      tags: [],
      expectedClose: '2026-07-01',
      closedAt: '2026-06-30T21:30:00.000Z',
      $readAccess: expect.any(Array),
    });
  });

  it.each([
    ['Deals', { title: null }, 'must not be null'],
    ['Deals', { title: 7 }, 'must be text'],
    ['Deals', { title: 'a', x: 1 }, 'Field "x" not found'],
    ['Deals', { title: 'a', deletedAt: now }, 'read-only'],
    ['Deals', { title: 'a', amount: '5' }, 'a number'],
    ['Deals', { title: 'a', probability: 1.5 }, 'integer'],
    ['Deals', { title: 'a', probability: 101 }, 'at most 100'],
    ['Deals', { title: 'a', expectedClose: '2026-02-30' }, 'ISO 8601'],
    ['Deals', { title: 'a', owner: { id: 'one' } }, 'written as'],
    ['Deals', { title: 'a', owner: { id: 999 } }, 'does not exist'],
    ['Forms', { name: 'Deal card' }, 'must be unique'],
    ['Companies', { name: 'a', taxId: '04127700' }, 'unique'],
    ['Companies', { name: 'a', taxId: '1' }, 'at least 8'],
    ['Companies', { name: 'a', email: 'nobody' }, 'email'],
  ])('into %s refuses %j', async (entity, row, message) => {
    const reply = await tenant.call(`data/${entity}/insert`, { fields: [row] });
    expect(reply).toEqual(refusal(400, expect.stringContaining(message)));
  });

  it('refuses an enum value of another group', async () => {
    const stage = await tenant.find('Enums', 'value', 'urgent');
    const reply = await tenant.call('data/Deals/insert', { fields: [{ title: 'a', stage }] });
    expect(reply).toEqual(refusal(400, expect.stringContaining('Deals.stage')));
  });

  it('stores nothing when one row or the projection is refused', async () => {
    const twin = { name: 'Twin', taxId: '11111111' };
    for (const body of [{ fields: [twin, twin] }, { fields: [twin], returning: { x: true } }]) {
      expect((await tenant.call('data/Companies/insert', body)).status).toBe(400);
    }
    expect(await tenant.column('Companies', 'name')).not.toContain('Twin');
  });

  it('accepts a bare id or value for a relation, and stores nothing', async () => {
    const comment = { owner: { id: 1 }, user: 2, content: '<p>Hi</p>' };
    expect(await tenant.insert('TasksComments', comment)).toMatchObject([{ user: null }]);
    expect(await tenant.insert('Deals', { title: 'a', stage: 'won', tags: [1] })).toMatchObject([
      { stage: null, tags: [] },
    ]);
  });
});

describe('update', () => {
  it('answers [] for a missing or a deleted row', async () => {
    await tenant.ok('data/Deals/remove', { conditions: where('id', '=', 1) });
    expect(await tenant.update('Deals', 1, { title: 'a' })).toEqual([]);
    expect(await tenant.update('Deals', 9999, { title: 'a' })).toEqual([]);
  });

  it('clears relations with null', async () => {
    const row = await tenant.update('Tasks', 1, { assignedTo: null, watchers: null });
    expect(row).toMatchObject({ assignedTo: null, watchers: [], updatedAt: now });
  });

  it('writes a one-to-many on the other side', async () => {
    await tenant.update('Tasks', 1, { children: [{ id: 2 }, { id: 9 }] });
    expect(await tenant.column('Tasks', 'id', { conditions: where('parent', '=', 1) })).toEqual([
      2, 9,
    ]);
  });

  it('lets only its holder change a locked form', async () => {
    const path = `data/Forms/update/${(await tenant.find('Forms', 'lockedBy', 2)).id}`;
    const body = { fields: { name: 'Renamed' } };
    expect((await tenant.call(path, body)).status).toBe(409);
    expect((await tenant.call(path, body, tenant.sandbox.tokenFor(2))).status).toBe(200);
  });
});

describe('a task', () => {
  it('gets its derived fields', async () => {
    const [task] = await tenant.insert('Tasks', {
      title: 'a',
      htmlDescription: '<p>1 &lt; <b>2</b></p>',
    });
    expect(task).toMatchObject({
      plainDescription: '1 < 2',
      shortID: expect.any(Number),
      shortUID: expect.any(String),
      author: { id: 1 },
      createdBy: { id: 1 },
    });
  });

  it('closes and reopens with its stage, of whichever workflow', async () => {
    const moveTo = async (name: string) =>
      tenant.update('Tasks', 1, { stage: await tenant.find('StageWorkflows', 'name', name) });
    expect(await moveTo('Завершено')).toMatchObject({ closedAt: now, closedBy: { id: 1 } });
    expect(await moveTo('Backlog')).toMatchObject({ closedAt: null, closedBy: null });
  });
});

describe('deletion', () => {
  const conditions = where('id', 'in', [1, 2]);
  const idsIn = (deletedScope: string) =>
    tenant.column('Deals', 'id', { conditions: where('id', '<', 4), deletedScope });

  it('by remove is undone by restore', async () => {
    expect(await tenant.ok('data/Deals/remove', { conditions })).toEqual({ affected: 2 });
    expect([await idsIn('active'), await idsIn('deleted')]).toEqual([[3], [1, 2]]);
    expect(await tenant.ok('data/Deals/restore', { conditions })).toEqual({ affected: 2 });
    expect(await idsIn('active')).toEqual([1, 2, 3]);
  });

  it('by delete is for good', async () => {
    await tenant.ok('data/Deals/delete', { conditions });
    expect(await tenant.ok('data/Deals/restore', { conditions })).toEqual({ affected: 0 });
    expect(await idsIn('all')).toEqual([3]);
  });

  it('needs conditions, and takes empty ones to mean every row', async () => {
    expect((await tenant.call('data/DeleteRequests/remove', {})).status).toBe(400);
    const everything = { conditions: { operator: 'and', filters: [] } };
    expect(await tenant.ok('data/DeleteRequests/remove', everything)).toEqual({ affected: 2 });
  });
});

describe('copy', () => {
  it.each([
    [{ copyFiles: true, copyRelations: false }, [1, 0, 0, 0]],
    [{ copyFiles: false, copyRelations: true }, [0, 1, 2, 0]],
  ])('follows %j', async (options, expected) => {
    const { id, code } = await tenant.ok('data/Deals/copy/1', options);
    const copy = await tenant.get('Deals', id, {
      attachments: true,
      tags: true,
      items: true,
      comments: true,
    });
    expect([id, code]).toEqual([201, '001']);
    expect(Object.values<unknown[]>(copy).map(({ length }) => length)).toEqual(expected);
  });

  it('answers 404 for a missing row', async () => {
    expect((await tenant.call('data/Deals/copy/9999', {})).status).toBe(404);
  });
});

describe('upload', () => {
  async function upload(recordId: number, entityFieldName: string) {
    const { id: entityId } = await tenant.ok('schema/Tasks');
    const form = new FormData();
    form.set(
      'meta',
      JSON.stringify({ entityId, recordId, entityFieldName, entityName: null, type: null }),
    );
    form.set('files', new File(['текст'], 'Звіт №1.txt', { type: 'text/plain' }));
    return tenant.call('files/upload', form);
  }

  it('adds the file to those of the record, under its UTF-8 name', async () => {
    expect((await upload(1, 'attachments')).body).toMatchObject([{ size: 10 }]);
    expect(await tenant.get('Tasks', 1, { attachments: { fileName: true } })).toMatchObject({
      attachments: [{ fileName: 'redesign-brief.md' }, { fileName: 'Звіт №1.txt' }],
    });
  });

  it('refuses a missing record and a field that holds no files', async () => {
    expect((await upload(9999, 'attachments')).status).toBe(404);
    expect((await upload(1, 'title')).status).toBe(400);
  });
});
