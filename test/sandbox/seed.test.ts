import { describe, expect, it } from '@jest/globals';
import { NOW, useTenant, where } from './tenant-client.js';

const tenant = useTenant({ rows: 1000 });

describe('the seed', () => {
  it('gives the caller tasks on every side of today', async () => {
    const mine = where('assignedTo', '=', '$current-user');
    const count = async (...filters: unknown[]) =>
      (await tenant.column('Tasks', 'id', { conditions: { filters: [mine, ...filters] } })).length;
    const status = (...values: string[]) => where('stage.status.value', 'in', values);
    const overdue = where('deadline', '<', NOW.toISOString());

    expect(await count(overdue, status('active', 'inprogress'))).toBe(2);
    expect(await count(overdue, status('completed'))).toBe(1);
    expect(await count(where('deadline', '=', '2026-06-15T20:59:59Z'))).toBe(1);
    expect(await count(where('deadline', '=', null))).toBe(1);
    expect(await count(status('deferred'))).toBe(1);
    expect(await count(where('workflow', '=', null), where('stage', '=', null))).toBe(1);
  });

  it('has one deleted task', async () => {
    expect(await tenant.column('Tasks', 'title', { deletedScope: 'deleted' })).toEqual([
      'Old sitemap draft',
    ]);
  });

  it('has two people of one name', async () => {
    const conditions = where('fullName', '=', 'Андрій Бойко');
    expect(await tenant.column('Users', 'position', { conditions })).toEqual([
      'Frontend Developer',
      'Бухгалтер',
    ]);
  });

  it('makes as many deals as asked, with codes that only look like numbers', async () => {
    const codes = await tenant.column('Deals', 'code');
    expect([codes.length, codes[6]]).toEqual([1000, '007']);
  });
});
