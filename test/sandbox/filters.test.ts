import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { compileLike } from '../../src/sandbox/query/like.js';
import { refusal, useTenant, where } from './tenant-client.js';

const tenant = useTenant();
const ids = (entity: string, conditions: unknown) => tenant.column(entity, 'id', { conditions });

describe('conditions', () => {
  it.each([
    ['=', '3', [3]],
    ['!=', 1, [2, 3, 4]],
    ['<', 2, [1]],
    ['<=', 2, [1, 2]],
    ['>', 3, [4]],
    ['>=', 3, [3, 4]],
    ['in', [4, '2', 2, 99], [2, 4]],
    ['in', [], []],
    ['not in', [1, 2], [3, 4]],
    ['not in', [1, null], []],
    ['between', [2, 3], [2, 3]],
    ['>', null, []],
  ])('compare id %s %j', async (comparator, value, expected) => {
    const found = await ids('Projects', where('id', comparator, value));
    expect(found.filter((id) => id !== 2556)).toEqual(expected);
  });

  it.each([
    ['assignedTo', '=', { id: 1 }],
    ['assignedTo', '=', '$current-user'],
    ['assignedTo', 'in', [{ id: '1' }]],
    ['assignedTo', 'in', ['$current-user']],
    ['assignedTo.id', '=', '1'],
    ['assignedTo.fullName', '=', 'Олена Коваль'],
  ])('find the same tasks with %s %s %j', async (field, comparator, value) => {
    const expected = await ids('Tasks', where('assignedTo', '=', 1));
    expect(expected).toHaveLength(11);
    expect(await ids('Tasks', where(field, comparator, value))).toEqual(expected);
  });

  it('treat null as SQL does, apart from = null', async () => {
    const unset = [25, 50, 75, 100, 125, 150, 175, 200];
    for (const comparator of ['=', 'is null', 'empty']) {
      expect(await ids('Deals', where('amount', comparator, null))).toEqual(unset);
    }
    for (const comparator of ['!=', '>', 'is not null', 'not empty']) {
      expect(await ids('Deals', where('amount', comparator, 0))).toHaveLength(192);
    }
  });

  it('reach through enums, to-many relations and schemas', async () => {
    expect(await ids('Tasks', where('stage.status.value', '=', 'deferred'))).toHaveLength(2);
    expect(await ids('Tasks', where('watchers', '=', '$current-user'))).toHaveLength(2);
    expect(await ids('Tasks', where('comments.content', 'like', '%data-id="1"%'))).toHaveLength(2);
    expect(await ids('Tasks', where('children', 'not empty'))).toHaveLength(2);
    expect(await ids('Forms', where('entity.name', '=', 'Deals'))).toHaveLength(2);
  });

  it('compare times across offsets', async () => {
    const conditions = where('deadline', '=', '2026-06-15T23:59:59+03:00');
    expect(await tenant.column('Tasks', 'title', { conditions })).toContain(
      'Approve the colour palette',
    );
  });

  it('nest, and skip what is disabled', async () => {
    const either = { operator: 'or', filters: [where('id', '=', 1), where('id', '>', 2)] };
    const disabled = { id: 'a', field: 'nothing', comparator: '=', disabled: true };
    const conditions = { operator: 'and', filters: [either, disabled, where('id', '<', 4)] };
    expect(await ids('Projects', conditions)).toEqual([1, 3]);
  });

  it.each([
    where('title', 'contains', 'a'),
    where('id', 'in', 1),
    where('id', '=', 'one'),
    where('priority', '=', 'high'),
    where('deadline', '>', 'tomorrow'),
    where('shortID', 'like', '1%'),
    where('title', 'like', 'ends with \\'),
    where('title', '='),
    { id: 1 },
  ])('refuse %j', async (conditions) => {
    expect((await tenant.call('data/Tasks/select', { conditions })).status).toBe(400);
  });

  it.each([
    { conditions: where('project.x', '=', 1) },
    { fields: { stage: { x: true } } },
    { orderBy: [{ field: 'x', order: 'asc' }] },
    { groupBy: [{ field: 'x' }] },
  ])('name an unknown field in %j', async (query) => {
    expect(await tenant.call('data/Tasks/select', query)).toEqual(
      refusal(400, 'Field "x" not found'),
    );
  });
});

describe('text matching', () => {
  const titles = (query: unknown) => tenant.column('Projects', 'title', query);

  it.each([
    ['100%', ['100% Uptime', '1000 Uptime Checks']],
    ['100\\%%', ['100% Uptime']],
    ['100_ Uptime', ['100% Uptime']],
    ['%uptime%', []],
    ['Uptime', []],
  ])('like %s', async (pattern, expected) => {
    expect(await titles({ conditions: where('title', 'like', pattern) })).toEqual(expected);
  });

  it('like agrees with a backtracking matcher', () => {
    const textOf = (...units: string[]) =>
      fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    fc.assert(
      fc.property(textOf('a', '😀', '%', '_'), textOf('a', '😀', '\n'), (pattern, text) => {
        const source = pattern.replaceAll('%', '.*').replaceAll('_', '.');
        expect(compileLike(pattern)(text)).toBe(new RegExp(`^${source}$`, 'su').test(text));
      }),
      { numRuns: 2000 },
    );
  });

  it('like finishes on a pattern that would stall one', () => {
    expect(compileLike(`${'%a'.repeat(40)}%b`)('a'.repeat(5000))).toBe(false);
  });

  it.each([
    ['БАЗУ імпортувати', ['Імпортувати базу клієнтів']],
    ['базу redesign', []],
    ['б_зу', []],
  ])('searchValue %s', async (searchValue, expected) => {
    expect(await tenant.column('Tasks', 'title', { searchValue })).toEqual(expected);
  });

  it('searchValue does not see a field that is not searchable', async () => {
    expect(await titles({ searchValue: 'Uptime' })).toEqual([]);
  });
});
