import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();

const item = (id) =>
  tenant.row('NavigationMenu', id, {
    name: true,
    href: true,
    order: true,
    type: true,
    isActive: true,
    parent: { id: true },
    form: { id: true },
  });

test('a Cyrillic name gives a Latin alias, and an item in every language', async () => {
  const agent = await tenant.connect({ SUPPA_LANGS: 'uk,pl' });
  const workspace = await agent.ok('create_workspace', { name: 'Головний склад', order: 3 });
  expect(workspace).toMatchObject({
    name: 'Головний склад',
    alias: 'holovnyi_sklad',
    defaultRout: '/workspace/holovnyi_sklad',
  });
  expect(await item(workspace.menu_item_id)).toMatchObject({
    name: { uk: 'Головний склад', pl: 'Головний склад' },
    href: '/workspace/holovnyi_sklad',
    order: 3,
    isActive: true,
  });
});

test('no two workspaces share an alias', async () => {
  expect((await tenant.ok('create_workspace', { name: 'SALES!' })).alias).toBe('sales_2');
  expect((await tenant.fails('create_workspace', { name: 'x', alias: 'sales' })).code).toBe(
    'conflict',
  );
});

test("workspace_id puts an item under the workspace's own, or under an item within that", async () => {
  const { id, menu_item_id } = await tenant.ok('create_workspace', {
    name: 'Склад',
    default_route: '/entity/Deals',
  });
  const folder = await tenant.ok('add_menu_item', { workspace_id: id, title: 'Продажі' });
  const args = { title: 'Угоди', entity_name: 'Deals', parent_id: folder.id };
  expect(folder.parent.id).toBe(menu_item_id);
  expect(await tenant.ok('add_menu_item', { ...args, workspace_id: id })).toMatchObject({
    title: { en: 'Угоди', uk: 'Угоди' },
    href: '/entity/Deals',
    entity: { name: 'Deals' },
    workspace: { id },
    parent: { id: folder.id },
  });
  expect((await tenant.fails('add_menu_item', { ...args, workspace_id: 1 })).code).toBe('conflict');
});

test("a workspace with no item of its own does not borrow another's", async () => {
  const { id, menu_item_id } = await tenant.ok('create_workspace', {
    name: 'Склад',
    default_route: '/entity/Deals',
    add_nav_item: false,
  });
  expect(menu_item_id).toBeNull();
  expect((await tenant.fails('add_menu_item', { workspace_id: id, title: 'x' })).message).toContain(
    'no item',
  );
});

test("the vendor's arguments make an item with both a link and a form", async () => {
  const { id } = await tenant.ok('add_menu_item', {
    name: 'Help',
    href: '/help',
    form_id: 1,
    menu_type: 'link',
    is_active: false,
  });
  expect(await item(id)).toMatchObject({
    href: '/help',
    form: { id: 1 },
    type: 'link',
    isActive: false,
    parent: null,
  });
  expect(
    (await tenant.fails('add_menu_item', { name: 'x', href: 'javascript:alert(1)' })).code,
  ).toBe('invalid_argument');
});

test('a parent that does not exist leaves no workspace behind', async () => {
  expect((await tenant.fails('create_workspace', { name: 'x', parent_menu_id: 999 })).code).toBe(
    'not_found',
  );
  expect(tenant.writes()).toEqual([]);
});
