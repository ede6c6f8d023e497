import { rmSync } from 'node:fs';
import { join } from 'node:path';

const [id, fileName] = [{ id: true }, { fileName: true }];
const all = (names) => Object.fromEntries(names.split(' ').map((name) => [name, true]));

/** What tests of a restore look at. A relation is read as its id, or as the given name. */
const projections = (name) => ({
  Companies: all('name taxId email city'),
  Tags: all('name'),
  Projects: all('title'),
  Deals: {
    ...all('title code amount probability isKey expectedClose closedAt notes meta'),
    stage: { value: true },
    channels: { value: true },
    owner: name('fullName'),
    company: name('name'),
    tags: name('name'),
    attachments: fileName,
    contract: fileName,
  },
  DealsItems: { ...all('product quantity price'), owner: name('title') },
  DealsComments: { content: true, owner: name('title'), user: name('fullName') },
  Tasks: {
    ...all('title htmlDescription deadline closedAt'),
    ...Object.fromEntries(
      ['assignedTo', 'closedBy', 'watchers'].map((key) => [key, name('fullName')]),
    ),
    ...Object.fromEntries(['project', 'parent'].map((key) => [key, name('title')])),
    stage: name('name'),
    workflow: name('name'),
    attachments: fileName,
  },
  TasksComments: { content: true, owner: name('title'), user: name('fullName') },
  Checklists: { ...all('title isDone'), task: name('title') },
  Docs: all('title isPublic'),
  Pages: { title: true, doc: name('title'), parent: name('title') },
  PageBlocks: { ...all('type properties format'), page: name('title'), parent: name('type') },
});

const OWNERS = {
  DealsItems: 'owner',
  DealsComments: 'owner',
  TasksComments: 'owner',
  Checklists: 'task',
  Pages: 'doc',
  PageBlocks: 'page',
};

/** Every live row, whatever the tenant's dialect. */
export async function everyRow(tenant, entity, fields, more = {}) {
  const rows = [];
  for (;;) {
    const reply = await tenant.raw(`data/${entity}/search`, {
      fields: { ...id, ...fields },
      conditions: { operator: 'and', filters: [] },
      orderBy: [{ field: 'id', order: 'asc' }],
      getAccessByFields: false,
      includeDeletedRelations: false,
      searchValue: '',
      limit: 1000,
      offset: rows.length,
      ...more,
    });
    const page = reply.data ?? reply;
    if (page.length === 0) return rows;
    rows.push(...page);
  }
}

export const blocksInOrder = (tenant, page) =>
  everyRow(tenant, 'PageBlocks', all('type properties'), {
    conditions: { operator: 'and', filters: [{ field: 'page.id', comparator: '=', value: page }] },
    orderBy: [{ field: 'page', order: 'desc', function: '#custom_order', args: [page] }],
  });

/** A tenant's data through the raw API, so that none of the code under test judges its own work. */
export async function dumpOf(tenant, { withIds = true, more = {} } = {}) {
  const dropped = ['deletedAt', ...(withIds ? [] : ['id'])];
  const plain = (value) =>
    JSON.stringify(value, (key, inner) => {
      if (dropped.includes(key)) return undefined;
      if (['amount', 'price'].includes(key) && inner !== null) return Number(inner);
      const isLinks = ['tags', 'watchers', 'channels', 'attachments'].includes(key);
      return isLinks ? inner.map(plain).sort() : inner;
    });
  const dump = {};
  for (const [entity, fields] of Object.entries(projections((field) => ({ [field]: true })))) {
    const rows = await everyRow(tenant, entity, { ...fields, ...more[entity] });
    const visible = rows.filter((row) => !OWNERS[entity] || row[OWNERS[entity]] !== null);
    dump[entity] = visible.map(plain).sort();
    if (entity !== 'Pages') continue;
    dump.order = [];
    for (const page of visible)
      dump.order.push(plain([page.title, await blocksInOrder(tenant, Number(page.id))]));
    dump.order.sort();
  }
  return dump;
}

export const byId = (...ids) => ({
  conditions: { operator: 'and', filters: [{ field: 'id', comparator: 'in', value: ids }] },
});

export const setValues = (tenant, entity, row, fields) =>
  tenant.raw(`data/${entity}/update/${row}`, { fields });

export const remove = (tenant, entity, ...ids) => tenant.raw(`data/${entity}/remove`, byId(...ids));

/** For good, as when the trash is emptied. */
export const erase = (tenant, entity, ...ids) => tenant.raw(`data/${entity}/delete`, byId(...ids));

export const forgetBackups = () =>
  rmSync(join(process.env.SUPPA_MCP_HOME, 'backups'), { recursive: true, force: true });
