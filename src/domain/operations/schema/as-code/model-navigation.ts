import { SuppaError } from '../../../base/errors.js';
import {
  entriesOf,
  idOf,
  mapValues,
  objectsIn,
  textAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { onlyRow, type Steps } from '../../../core/call/plan.js';
import { readRows } from '../../../core/read/read-rows.js';
import { inLanguage, languagesOf } from '../../../core/read/titles.js';
import { existingField } from '../../../core/write/fields/builder-checks.js';
import { sortedTitle } from '../../../core/write/fields/field-types.js';
import { MENU_ITEMS, WORKSPACES } from '../../../platform/entity-names.js';
import { targetOf } from '../../../platform/field-kinds.js';
import type { Projection } from '../../../platform/projection.js';
import type { Row } from '../../../ports/records-api.js';
import { contextTitle, idOfTitle } from './context-titles.js';
import {
  menuKey,
  workspaceKey,
  type ModelMenuItem,
  type ModelWorkspace,
  type Stored,
} from './model.js';
import { oldestOfEach } from './oldest-of-each.js';

/** The ids of the tenant's forms, by their keys. */
export type FormIds = Map<string, number>;

export type StoredRow<Item> = Stored<Item> & { row: Row };

const ID: Projection = { id: true };

/** Only the columns that this tenant has. */
async function everyRow(context: ReadContext, entity: string, columns: Projection): Promise<Row[]> {
  const { fields } = await context.schemas.of(entity);
  const defaults = Object.fromEntries(
    Object.entries(columns).filter(([column]) => fields.some(({ name }) => name === column)),
  );
  return readRows(context, entity, { defaults }, { limit: Infinity, offset: 0 });
}

const filled = (value: Json | undefined): string | undefined => [textAt(value)].find(Boolean);

function keyOfForm(
  context: ReadContext,
  forms: FormIds,
  value: Json | undefined,
): string | undefined {
  const id = idOf(value);
  const key = [...forms].find(([, known]) => known === id)?.[0];
  if (id !== undefined && key === undefined)
    context.note(forAgent('left_out', `A link to form ${id} is left out, as that form is.`));
  return key;
}

export async function readWorkspaces(
  context: ReadContext,
  forms: FormIds,
): Promise<StoredRow<ModelWorkspace>[]> {
  const columns: Projection = {
    name: true,
    alias: true,
    defaultRout: true,
    sidebarForm: ID,
    filterForm: ID,
  };
  const all = (await everyRow(context, WORKSPACES, columns)).map((row) => {
    const item = {
      name: inLanguage(row.name, 'en') ?? '',
      alias: filled(row.alias),
      defaultRoute: filled(row.defaultRout),
      sidebarForm: keyOfForm(context, forms, row.sidebarForm),
      filterForm: keyOfForm(context, forms, row.filterForm),
    };
    return { id: row.id, key: workspaceKey(item), item, row };
  });
  return oldestOfEach(context, 'Workspaces', all);
}

async function roleNames(context: ReadContext, row: Row): Promise<string[] | undefined> {
  const ids = objectsIn(row.accessRoles).flatMap((role) => idOf(role) ?? []);
  if (ids.length === 0) return undefined;
  const field = await existingField(context, MENU_ITEMS, 'accessRoles');
  // A role that cannot be named still restricts the item, so it stays, under a name that matches none.
  const names = ids.map(
    async (id) => (await contextTitle(context, field, targetOf(field) ?? '', id)) ?? `#${id}`,
  );
  return (await Promise.all(names)).sort();
}

export async function roleIds(context: ReadContext, names: string[] = []): Promise<number[]> {
  if (names.length === 0) return [];
  const field = await existingField(context, MENU_ITEMS, 'accessRoles');
  return Promise.all(names.map((name) => idOfTitle(context, field, targetOf(field) ?? '', name)));
}

async function menuItemOf(context: ReadContext, forms: FormIds, row: Row): Promise<ModelMenuItem> {
  return {
    name:
      sortedTitle(typeof row.name === 'string' ? { en: row.name } : languagesOf(row.name)) ?? {},
    href: filled(row.href),
    icon: filled(row.icon),
    order: (row.order ?? null) === null ? undefined : Number(row.order),
    type: filled(row.type),
    isActive: row.isActive === true ? undefined : false,
    form: keyOfForm(context, forms, row.form),
    roles: await roleNames(context, row),
  };
}

/** The top-level items with what is under them, and every item with its row. */
export async function readMenus(
  context: ReadContext,
  forms: FormIds,
): Promise<{ tree: ModelMenuItem[]; stored: StoredRow<ModelMenuItem>[] }> {
  const rows = await everyRow(context, MENU_ITEMS, {
    name: true,
    href: true,
    icon: true,
    order: true,
    type: true,
    isActive: true,
    form: ID,
    parent: ID,
    accessRoles: ID,
  });
  const stored: StoredRow<ModelMenuItem>[] = [];
  async function under(parent?: Stored<unknown>): Promise<ModelMenuItem[]> {
    const children = rows
      .filter((row) => idOf(row.parent) === parent?.id)
      .map(async (row) => {
        const item = await menuItemOf(context, forms, row);
        return { id: row.id, key: menuKey(item, parent?.key), item, row };
      });
    const kept = oldestOfEach(context, 'Menu items', await Promise.all(children));
    stored.push(...kept);
    return Promise.all(
      kept.map(async (one) => {
        const items = await under(one);
        return { ...one.item, items: items.length > 0 ? items : undefined };
      }),
    );
  }
  return { tree: await under(), stored };
}

function formLink(forms: FormIds, key: string | undefined): Json {
  if (key === undefined) return null;
  const id = forms.get(key);
  if (id !== undefined) return { id };
  throw new SuppaError(
    'unconfirmed',
    `The tenant does not show the form ${key}.`,
    'Run the call again.',
  );
}

export const workspaceColumns = (item: ModelWorkspace, forms: FormIds): JsonObject => ({
  name: item.name,
  alias: item.alias ?? null,
  defaultRout: item.defaultRoute ?? null,
  sidebarForm: formLink(forms, item.sidebarForm),
  filterForm: formLink(forms, item.filterForm),
});

export async function menuColumns(
  context: ReadContext,
  item: ModelMenuItem,
  forms: FormIds,
  old: ModelMenuItem | undefined,
): Promise<JsonObject> {
  return {
    name: { ...old?.name, ...item.name },
    href: item.href ?? null,
    icon: item.icon ?? null,
    order: item.order ?? null,
    type: item.type ?? null,
    isActive: item.isActive !== false,
    form: formLink(forms, item.form),
    accessRoles: (await roleIds(context, item.roles)).map((id) => ({ id })),
  };
}

const isBlank = (value: Json | undefined): boolean =>
  (value ?? null) === null || (Array.isArray(value) && value.length === 0);

/** Creates the row, or updates `old`. Gives its id. */
export async function* writeRow(
  entity: string,
  columns: JsonObject,
  old: Row | undefined,
): Steps<number> {
  const values = Object.fromEntries(
    entriesOf(columns).filter(([column, value]) => !isBlank(value) || !isBlank(old?.[column])),
  );
  if (!old) return onlyRow(yield { kind: 'insert', entity, rows: [values], returning: {} }).id;
  const before = mapValues(values, (_value, column) => old[column] ?? null);
  yield { kind: 'update', entity, id: old.id, values, before };
  return old.id;
}
